# frozen_string_literal: true

module Paceline
  module Machine
    # All that `doctor` found, by topic.
    class Checkup
      # @rbs @facts: Run::HostFacts
      # @rbs @topics: Hash[String, Array[Finding]]

      #: (Run::HostFacts, ?databases: Array[Finding],
      #    ?tools: Hash[String, Array[Finding]]) -> void
      def initialize(facts, databases: [], tools: {})
        @facts = facts
        @topics = {
          "Noise" => NoiseSources.new(facts).findings,
          "Mitigations" => Mitigations.new(facts).findings,
          "Limits" => Limits.new(facts).findings + databases,
          "Old advice" => OldAdvice.new(facts).findings
        }.merge(tools)
      end

      #: () -> Run::Record::json
      def to_h
        findings = @topics.flat_map do |topic, all|
          all.map do |finding|
            fields = finding.to_h.transform_keys(&:to_s)
            {"topic" => topic.downcase}.merge(fields, {"status" => finding.status.to_s})
          end
        end
        {"format" => Report::Result::FORMAT, "host" => @facts.to_h, "findings" => findings}
      end

      #: () -> String
      def to_s
        topics = @topics.map { |topic, all| [topic, *all.flat_map { |finding| lines(finding) }] }
        blocks = [[@facts.to_s], *topics, [summary]]
        texts = blocks.map { |block| block.map { |line| Figures.printable(line) }.join("\n") }
        "#{texts.join("\n\n").lstrip}\n"
      end

      private

      #: (Finding) -> Array[String]
      def lines(finding)
        command = "$ #{finding.remedy}" if finding.remedy
        details = [finding.reason, command].compact - [CheckupTopic::UNREAD]
        title = [finding.name, finding.value].compact.join(": ")
        ["  #{finding.status.to_s.ljust(8)} #{title}", *details.map { |line| " " * 13 + line }]
      end

      #: () -> String
      def summary
        statuses = @topics.values.flatten.map(&:status)
        unknown = statuses.count(:unknown)
        doubt = "#{unknown} could not be read, and may or may not be fine. " if unknown.positive?
        "#{Figures.count(statuses.count(:warning), "warning")}. #{doubt}Nothing was changed."
      end
    end
  end
end
