# frozen_string_literal: true

module Paceline
  module Experiment
    # A stopping policy: until each variant's verdict is decided and useful, or
    # the budget ends.
    class UntilDecided
      # A few calm rounds can all miss a rare, long pause. That would err toward
      # `same`, so `same` waits for more of them.
      FEWEST_FOR_SAME = 6

      # @rbs @budget: Budget

      #: (Budget) -> void
      def initialize(budget)
        @budget = budget
      end

      #: (Report::Result) -> Integer
      def rounds_left(result)
        wanted = result.comparisons.primary.map { |comparison| wanted(comparison, result.rounds) }.max || 1
        [wanted, @budget.rounds_left(result)].min
      end

      private

      #: (Report::Comparison, Integer) -> Integer
      def wanted(comparison, rounds)
        verdict = comparison.verdict
        return (verdict.outcome == :same) ? [FEWEST_FOR_SAME - rounds, 0].max : 0 if verdict.useful?

        [(comparison.judge.rounds_needed(verdict) || Stats::Judge::HORIZON) - rounds, 1].max
      end
    end
  end
end
