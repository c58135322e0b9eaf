# frozen_string_literal: true

module Paceline
  module Machine
    # All that `doctor` found, by topic.
    class Checkup
      # @rbs @facts: Hash[String, untyped]
      # @rbs @topics: Hash[String, Array[Finding]]

      #: (Hash[String, untyped], ?databases: Array[Finding], ?tools: Hash[String, Array[Finding]]) -> void
      def initialize(facts, databases: [], tools: {})
        @facts = facts
        @topics = {
          "Noise" => NoiseSources.new(facts).findings, "Mitigations" => Mitigations.new(facts).findings,
          "Limits" => Limits.new(facts).findings + databases, "Old advice" => OldAdvice.new(facts).findings
        }.merge(tools)
      end

      # A machine in a line.
      #
      #: (Hash[String, untyped]) -> String
      def self.describe(facts)
        [facts["system"], facts["cpu"], facts["cores"]&.then { |cores| Figures.count(cores, "core") },
          facts["memory_mb"]&.then { |size| "#{Figures.whole(size)} MB" }].compact.join(", ")
      end

      #: () -> Hash[String, untyped]
      def to_h
        findings = @topics.flat_map do |topic, all|
          all.map { |finding| {"topic" => topic.downcase}.merge(finding.to_h.transform_keys(&:to_s), {"status" => finding.status.to_s}) }
        end
        {"format" => Report::Result::FORMAT, "host" => @facts, "findings" => findings}
      end

      #: () -> String
      def to_s
        blocks = [[Checkup.describe(@facts)], *@topics.map { |topic, all| [topic, *all.flat_map { |finding| lines(finding) }] }, [summary]]
        "#{blocks.map { |block| block.map { |line| Figures.printable(line) }.join("\n") }.join("\n\n").lstrip}\n"
      end

      private

      #: (Finding) -> Array[String]
      def lines(finding)
        details = [finding.reason, finding.remedy&.then { |command| "$ #{command}" }].compact - [CheckupTopic::UNREAD]
        ["  #{finding.status.to_s.ljust(8)} #{[finding.name, finding.value].compact.join(": ")}", *details.map { |line| "#{" " * 13}#{line}" }]
      end

      #: () -> String
      def summary
        statuses = @topics.values.flatten.map(&:status)
        unknown = statuses.count(:unknown)
        "#{Figures.count(statuses.count(:warning), "warning")}. " \
          "#{"#{unknown} could not be read, and may or may not be fine. " if unknown.positive?}Nothing was changed."
      end
    end
  end
end
