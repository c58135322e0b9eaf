# frozen_string_literal: true

module Paceline
  module Report
    # What an undecided comparison still needs, said no more exactly than it is known.
    class Outlook
      # The rounds so far say little about a run that is over this many times as long.
      REACH = 10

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
        return "At this spread no run is likely to decide it; widen --margin or quieten the machine." unless needed
        return "A verdict may need many more rounds." if needed > verdict.rounds * REACH

        more = roughly(needed - verdict.rounds)
        "A verdict needs about #{Figures.count(more, "more round")} (#{Figures.duration(more * @result.round_seconds)})."
      end

      private

      #: (Integer) -> Integer
      def roughly(count) = count.between?(10, 29) ? (count / 5.0).round * 5 : [count.round(1 - count.to_s.size).to_i, 1].max
    end
  end
end
