# frozen_string_literal: true

module Paceline
  module Report
    # The lines under the tables: how long a verdict holds, and why a figure may look wrong.
    class Footnotes
      # A footnote explains a change that is this far from the ratio of the figures beside it.
      # The smaller gap applies if the two point in opposite directions.
      GAP = 0.05
      OPPOSITE_GAP = 0.01

      BOOT = "The tables by gem and initializer come from a separate boot, " \
        "which the profiling slows. Their times can add up to more than the start-up time."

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
        shown = Ranking.new(@result).comparisons.first(Ranking::DETAILED)
        shown.filter_map { |comparison| Reservations.new(@result, comparison).reach }
      end

      #: () -> String?
      def pooling
        odd = example
        return unless odd

        before, after = figures(odd).map { |value| Figures.number(value) }
        "A change can disagree with the figures beside it, " \
          "as for #{subject(odd)} of #{@result.names.fetch(odd.variant)}: " \
          "#{before} to #{after}, yet #{Figures.change(odd.verdict.change)}. #{reason}"
      end

      #: (Comparison) -> String
      def subject(comparison)
        run = @result.run
        endpoint = comparison.endpoint
        endpoint ? run.endpoints.fetch(endpoint) : Figures.title(comparison.metric, run)
      end

      #: () -> String
      def reason
        if @result.run.series?
          return "The figures are plain means; a change compares geometric means, " \
            "which outliers sway less."
        end

        redirects = @result.totals.any? { |total| total.tally.counts[:redirected].positive? }
        note = " It counts a request and its redirects and frames as one." if redirects
        "The figures pool all rounds; a change is the geometric mean of the rounds' own ratios, " \
          "which one odd round sways less.#{note}"
      end

      # The comparison with the largest gap, if possible from the tables that every format shows.
      #
      #: () -> Comparison?
      def example
        shown = Ranking.new(@result).leaders
        odd = @result.comparisons.all.select do |one|
          !one.verdict.vague? && gap(one) > (opposite?(one) ? OPPOSITE_GAP : GAP)
        end
        odd.max_by { |one| [shown.include?(one.variant) ? 1 : 0, opposite?(one) ? 1 : 0, gap(one)] }
      end

      #: (Comparison) -> Array[Float]
      def figures(comparison)
        totals = @result.totals_beside(comparison.variant)
        totals.map { |total| total.value(comparison.metric, comparison.endpoint).to_f }
      end

      #: (Comparison) -> Float
      def ratio(comparison)
        both = figures(comparison)
        both.all?(&:positive?) ? both.fetch(1) / both.fetch(0) : 1 + comparison.verdict.change
      end

      #: (Comparison) -> Float
      def gap(comparison) = Math.log(ratio(comparison) / (1 + comparison.verdict.change)).abs

      #: (Comparison) -> bool
      def opposite?(comparison) = ((ratio(comparison) - 1) * comparison.verdict.change).negative?
    end
  end
end
