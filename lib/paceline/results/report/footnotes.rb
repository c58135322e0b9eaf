# frozen_string_literal: true

module Paceline
  module Report
    # How far a verdict reaches, and what a reader would otherwise take for a mistake in the tables.
    class Footnotes
      # How far a change may lie from the ratio of its figures unexplained, and how far if it points the other way.
      GAP = 0.05
      OPPOSITE_GAP = 0.01

      BOOT = "The tables by gem and initializer come from a separate boot, which the profiling slows. " \
        "Their times can add up to more than the start-up time."

      # @rbs @result: Result

      #: (Result) -> void
      def initialize(result)
        @result = result
      end

      #: () -> Array[String]
      def to_a
        return [] unless @result.rounds.positive?

        [*reaches, pooling, (BOOT if BootTables.of(@result.run).any?)].compact
      end

      private

      #: () -> Array[String]
      def reaches
        Ranking.new(@result).comparisons.first(Ranking::DETAILED).filter_map { |comparison| Reservations.new(@result, comparison).reach }
      end

      #: () -> String?
      def pooling
        odd = example or return
        before, after = figures(odd).map { |value| Figures.number(value) }
        subject = odd.endpoint&.then { |index| @result.run.endpoints.fetch(index) } || Figures.title(odd.metric, @result.run)
        "A change can disagree with the figures beside it, as for #{subject} of #{@result.names.fetch(odd.variant)}: " \
          "#{before} to #{after}, yet #{Figures.change(odd.verdict.change)}. #{reason}"
      end

      #: () -> String
      def reason
        return "The figures are plain means; a change compares geometric means, which outliers sway less." if @result.run.series?

        redirects = " It counts a request and its redirects as one." if @result.totals.any? { |total| total.tally.counts[:redirected].positive? }
        "The figures pool all rounds; a change is the geometric mean of the rounds' own ratios, which one odd round sways less.#{redirects}"
      end

      # The most striking, and if possible one from the tables that every output has.
      #
      #: () -> Comparison?
      def example
        shown = Ranking.new(@result).leaders
        odd = @result.comparisons.all.select { |one| one.verdict.low && gap(one) > (opposite?(one) ? OPPOSITE_GAP : GAP) }
        odd.max_by { |one| [shown.include?(one.variant) ? 1 : 0, opposite?(one) ? 1 : 0, gap(one)] }
      end

      #: (Comparison) -> Array[Float]
      def figures(comparison)
        [0, comparison.variant].map { |side| @result.totals.fetch(side).value(comparison.metric, comparison.endpoint).to_f }
      end

      #: (Comparison) -> Float
      def ratio(comparison) = figures(comparison).then { |both| both.all?(&:positive?) ? both.fetch(1) / both.fetch(0) : 1 + comparison.verdict.change }

      #: (Comparison) -> Float
      def gap(comparison) = Math.log(ratio(comparison) / (1 + comparison.verdict.change)).abs

      #: (Comparison) -> bool
      def opposite?(comparison) = ((ratio(comparison) - 1) * comparison.verdict.change).negative?
    end
  end
end
