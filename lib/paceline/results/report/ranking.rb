# frozen_string_literal: true

module Paceline
  module Report
    # The variants of a matrix, from the best to the worst by the primary metric.
    class Ranking
      # How many of the best variants a report shows in detail.
      DETAILED = 3

      # @rbs @result: Result
      # @rbs @metric: Metric

      #: (Result) -> void
      def initialize(result)
        @result = result
        @metric = result.run.settings.metric
      end

      # The baseline is among them, at no change. Those with broken pages come last.
      #
      #: () -> Array[Integer]
      def variants
        [0, *@result.comparisons.primary.map(&:variant)].sort_by do |variant|
          broken = @result.responses(variant).breakage ? 1 : 0
          [broken, cost(verdict(variant)&.change.to_f), variant]
        end
      end

      # Without the baseline.
      #
      #: () -> Array[Integer]
      def candidates = variants - [0]

      # The candidates that a report shows in detail.
      #
      #: () -> Array[Integer]
      def leaders = candidates.first(DETAILED)

      # The candidates' comparisons by the primary metric.
      #
      #: () -> Array[Comparison]
      def comparisons = candidates.filter_map { @result.comparisons.find(_1, @metric) }

      # The variants whose whole interval is worse than that of another, or than the
      # baseline. More rounds of them would change no decision.
      #
      #: () -> Array[Integer]
      def losers
        trusted = @result.comparisons.primary.select { _1.verdict.low && !@result.doubt(_1) }
        ranges = trusted.to_h do |comparison|
          verdict = comparison.verdict
          [comparison.variant, [cost(verdict.low.to_f), cost(verdict.high.to_f)].sort]
        end
        bar = [0.0, *ranges.values.map { |range| range.fetch(1) }].min.to_f
        ranges.select { |_, range| range.fetch(0) > bar }.keys
      end

      private

      #: (Integer) -> Stats::Verdict?
      def verdict(variant) = @result.comparisons.find(variant, @metric)&.verdict

      #: (Float) -> Float
      def cost(change) = @metric.higher_is_better ? -change : change
    end
  end
end
