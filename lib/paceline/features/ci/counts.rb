# frozen_string_literal: true

module Paceline
  module Ci
    # The exact counts of one metric in a stored run, which a limit is judged on.
    class Counts
      # @rbs @dir: String
      # @rbs @metric: Metric

      #: (String, Metric) -> void
      def initialize(run_dir, metric)
        @dir = run_dir
        @metric = metric
      end

      # The baseline's count and the variant's, for each pass through the scenario.
      #
      #: (String, Integer?) -> Array[[Float, Float]]
      def pairs(variant, endpoint)
        counts = Run::Head.read(@dir).counts
        counts ? counts.of(variant)&.pairs(@metric, endpoint).to_a : nested_pairs(variant, endpoint)
      end

      private

      # Runs of earlier releases keep the counts of each metric in a run of its own.
      #
      #: (String, Integer?) -> Array[[Float, Float]]
      def nested_pairs(variant, endpoint)
        dir = File.join(@dir, "counts", @metric.name)
        return [] unless File.exist?(File.join(dir, "run.json"))

        parts = Run::Folder.new(dir, kind: :diagnostic).rounds.first&.pair(variant).to_a
        key = endpoint&.to_s || "all"
        sides = parts.map { |part| part.raw("passes").map { |pass| pass[key] } }
        sides.transpose.select(&:all?).map { |before, after| [before, after] }
      end
    end
  end
end
