# frozen_string_literal: true

require "nokogiri"

module Paceline
  module Ci
    # A job's outcome as JUnit XML: one test case for each limit, and one for the run itself.
    class Junit
      # @rbs @outcome: Outcome

      # The name of each case, the element that says how it did not pass, and its message.
      #
      # @rbs @cases: Array[[String, String?, String]]

      #: (Outcome) -> void
      def initialize(outcome)
        @outcome = outcome
        gate = outcome.gate
        flaw = outcome.error || gate&.flaw
        @cases = [["the run", ("error" if flaw), flaw || outcome.result&.extent.to_s]]
        return unless gate

        gate.checks.each { |check| @cases << ["#{check.label}: #{check.limit}", kind(gate, check), gate.account(check)] }
      end

      #: () -> String
      def to_s
        kinds = @cases.map { |_, kind, _| kind }
        totals = {name: text(@outcome.name), tests: kinds.size, failures: kinds.count("failure"), errors: kinds.count("error")}
        builder = Nokogiri::XML::Builder.new(encoding: "UTF-8") # steep:ignore
        builder.testsuites(totals) do |xml|
          xml.testsuite(totals.merge(skipped: kinds.count("skipped"))) do
            @cases.each { |name, kind, message| add(xml, name, kind, message) }
          end
        end
        builder.to_xml
      end

      private

      #: (GateSection, LimitCheck) -> String?
      def kind(gate, check)
        return "failure" if check.outcome == :exceeded
        return "skipped" if gate.flaw

        (gate.strict? ? "failure" : "skipped") if check.outcome == :undecided
      end

      #: (untyped, String, String?, String) -> void
      def add(xml, name, kind, message)
        xml.testcase(classname: text(@outcome.name), name: text(name)) do
          kind ? xml.send(kind, text(message), message: text(message.lines.first.to_s).strip) : xml.send(:"system-out", text(message))
        end
      end

      # XML has no way to hold most control characters.
      #
      #: (String) -> String
      def text(words) = words.scrub.gsub(/[[:cntrl:]\uFFFE\uFFFF&&[^\n]]/, " ")
    end
  end
end
