# frozen_string_literal: true

module Paceline
  module Report
    # Says roughly how many more rounds an undecided comparison needs.
    class Outlook
      # The rounds so far say little about a run that is over this many times as long.
      REACH = 10

      HOPELESS = "At this spread no run is likely to decide it; " \
        "widen --margin or quieten the machine."

      # @rbs @result: Result
      # @rbs @comparison: Comparison

      #: (Result, Comparison) -> void
      def initialize(result, comparison)
        @result = result
        @comparison = comparison
      end

      #: () -> String
      def to_s
        run = @result.run
        verdict = @comparison.verdict
        return "A verdict needs more #{run.unit}s." if run.series?
        return "A verdict needs more rounds." unless run.paired? && verdict.low

        needed = @comparison.judge.rounds_needed(verdict, useful: false)
        return HOPELESS unless needed
        return "A verdict may need many more rounds." if needed > verdict.rounds * REACH

        more = roughly(needed - verdict.rounds)
        time = Figures.duration(more * @result.round_seconds)
        "A verdict needs about #{Figures.count(more, "more round")} (#{time})."
      end

      private

      # Rounds to one significant digit, or to the nearest five between 10 and 29.
      #
      #: (Integer) -> Integer
      def roughly(count)
        return (count / 5.0).round * 5 if count.between?(10, 29)

        [count.round(1 - count.to_s.size).to_i, 1].max
      end
    end
  end
end
