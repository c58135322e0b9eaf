# frozen_string_literal: true

require "nokogiri"

module Paceline
  module Ci
    # A job's outcome as JUnit XML: one test case for each limit, and one for the run itself.
    class Junit
      # `element` is "failure", "error" or "skipped". It is nil if the case passed.
      Case = Struct.new(
        :name, #: String
        :element, #: String?
        :message #: String
      )

      # @rbs @outcome: JobOutcome

      #: (JobOutcome) -> void
      def initialize(outcome)
        @outcome = outcome
      end

      #: () -> String
      def to_s
        cases = [run_case, *limit_cases]
        elements = cases.map(&:element)
        totals = {
          name: text(@outcome.name), tests: cases.size,
          failures: elements.count("failure"), errors: elements.count("error")
        }
        builder = Nokogiri::XML::Builder.new(encoding: "UTF-8")
        builder.testsuites(totals) do |xml|
          xml.testsuite(totals.merge(skipped: elements.count("skipped"))) do
            cases.each { |test| add(xml, test) }
          end
        end
        builder.to_xml
      end

      private

      #: () -> Case
      def run_case
        problem = @outcome.error || @outcome.gate&.void_reason
        Case.new("the run", ("error" if problem), problem || @outcome.result&.extent.to_s)
      end

      #: () -> Array[Case]
      def limit_cases
        gate = @outcome.gate
        return [] unless gate

        gate.checks.map do |check|
          Case.new("#{check.label}: #{check.limit}", element(gate, check), gate.describe(check))
        end
      end

      #: (GateSection, LimitCheck) -> String?
      def element(gate, check)
        return "failure" if check.outcome == :exceeded
        return "skipped" if gate.void_reason

        (gate.strict? ? "failure" : "skipped") if check.outcome == :undecided
      end

      #: (Nokogiri::XML::Builder, Case) -> void
      def add(xml, test)
        element = test.element
        message = text(test.message)
        xml.testcase(classname: text(@outcome.name), name: text(test.name)) do
          next xml.send(:"system-out", message) unless element

          xml.send(element, message, message: message.lines.first.to_s.strip)
        end
      end

      # XML cannot hold most control characters.
      #
      #: (String) -> String
      def text(words) = words.scrub.gsub(/[[:cntrl:]\uFFFE\uFFFF&&[^\n]]/, " ")
    end
  end
end
