# frozen_string_literal: true

module Paceline
  module Audit
    # A stored audit's findings, the costliest first. Each place is listed once, at the endpoint
    # where it costs most.
    class Findings
      attr_reader :ranked #: Array[Finding]

      # How many places paceline.yml ignores.
      attr_reader :ignored #: Integer

      #: (Run::Folder) -> void
      def initialize(run)
        silences = Silences.new(run.plan.raw("audit").to_h["ignore"].to_a)
        places = read(run).group_by { |found| [found.code, found.subject, found.place] }.values
        kept = places.map { |same| same.reject { |finding| silences.cover?(finding.to_h) } }
        kept.reject!(&:empty?)
        @ranked = rank(kept.map { |same| costliest(same) })
        @ignored = places.size - kept.size
      end

      private

      #: (Run::Folder) -> Array[Finding]
      def read(run)
        stored = run.rounds.flat_map(&:measurements).flat_map { |part| part.raw("findings").to_a }
        stored.map { |finding| Finding.new(finding, run.endpoints) }
      end

      # A finding without a cost comes last. Equal findings keep their order.
      #
      #: (Array[Finding]) -> Array[Finding]
      def rank(findings)
        findings.sort_by.with_index { |finding, index| [-(finding.cost || -1.0), index] }
      end

      #: (Array[Finding]) -> Finding
      def costliest(same)
        ranked = rank(same)
        first = ranked.fetch(0)
        first.others = ranked.drop(1)
        first
      end
    end
  end
end
