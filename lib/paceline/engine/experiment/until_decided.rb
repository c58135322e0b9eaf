# frozen_string_literal: true

module Paceline
  module Experiment
    # A stopping policy: until each variant's verdict is decided and useful, or
    # the budget ends.
    class UntilDecided
      # A few calm rounds can all miss a rare, long pause. That would err toward
      # `same`, so `same` waits for more of them.
      FEWEST_FOR_SAME = 6

      # Among this many variants the question is which is best, not how each compares.
      FEWEST_FOR_MATRIX = 4

      # @rbs @budget: Budget

      #: (Budget) -> void
      def initialize(budget)
        @budget = budget
      end

      #: (Report::Result) -> Integer
      def rounds_left(result)
        out = dropped(result)
        open = result.comparisons.primary.reject { |comparison| out.include?(result.names.fetch(comparison.variant)) }
        wanted = open.map { |comparison| wanted(comparison) }.max || 1
        [wanted, @budget.rounds_left(result)].min
      end

      # Clear losers leave a matrix, but for the baseline's best rival. One comes
      # back if the others' later rounds put its place in doubt.
      #
      #: (Report::Result) -> Array[String]
      def dropped(result)
        return [] if result.names.size < FEWEST_FOR_MATRIX

        ranking = Report::Ranking.new(result)
        (ranking.losers - ranking.candidates.first(1)).map { |variant| result.names.fetch(variant) }
      end

      private

      #: (Report::Comparison) -> Integer
      def wanted(comparison)
        verdict = comparison.verdict
        rounds = verdict.rounds
        return (verdict.outcome == :same) ? [FEWEST_FOR_SAME - rounds, 0].max : 0 if verdict.useful?

        [(comparison.judge.rounds_needed(verdict) || Stats::Judge::HORIZON) - rounds, 1].max
      end
    end
  end
end
