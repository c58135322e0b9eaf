# frozen_string_literal: true

module Paceline
  module Audit
    # A stored audit's findings: one for each place, at the endpoint where it costs most, the costliest first.
    class Findings
      # @rbs!
      #   type finding = Hash[String, untyped]

      SHOWN = %w[code endpoint file line cost_ms cost_mb message callers].freeze #: Array[String]

      attr_reader :ranked #: Array[finding]

      # How many places paceline.yml has silenced.
      attr_reader :ignored #: Integer

      #: (Run::Folder) -> void
      def initialize(run)
        silences = Silences.new(run.plan.raw("audit").to_h["ignore"].to_a)
        stored = run.rounds.flat_map(&:measurements).flat_map { |part| part.raw("findings").to_a }
        named = stored.map { |finding| finding.merge("endpoint" => run.endpoints.fetch(finding.fetch("endpoint"))) }
        places = named.group_by { |finding| finding.values_at("code", "subject", "file", "line") }.values
        kept = places.map { |same| same.reject { |finding| silences.cover?(finding) } }.reject(&:empty?)
        @ranked = rank(kept.map { |same| merge(rank(same)) })
        @ignored = places.size - kept.size
      end

      private

      # By milliseconds or megabytes, whichever figure is larger. What has no cost comes last.
      #
      #: (Array[finding]) -> Array[finding]
      def rank(findings)
        findings.sort_by.with_index { |finding, index| [-(finding.values_at("cost_ms", "cost_mb").compact.max || -1), index] }
      end

      #: (Array[finding]) -> finding
      def merge(same)
        endpoints = same.map { |finding| {"name" => finding.fetch("endpoint"), "cost_ms" => finding.fetch("cost_ms")} }
        same.fetch(0).slice(*SHOWN).merge("endpoints" => endpoints)
      end
    end
  end
end
