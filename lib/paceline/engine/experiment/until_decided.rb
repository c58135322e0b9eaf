# frozen_string_literal: true

module Paceline
  module Experiment
    # A stopping policy: until each variant's verdict is decided and useful, or
    # the budget ends.
    class UntilDecided
      # A few rounds can all miss a rare, long pause. That would wrongly give `same`, so that
      # verdict needs more rounds.
      FEWEST_FOR_SAME = 6

      # From this many variants on, the question is which is best, not how each compares.
      FEWEST_FOR_MATRIX = 4

      # @rbs @budget: Budget

      #: (Budget) -> void
      def initialize(budget)
        @budget = budget
      end

      #: (Report::Result) -> Integer
      def rounds_left(result)
        dropped = dropped(result)
        remaining = result.comparisons.primary.reject do |comparison|
          dropped.include?(result.names.fetch(comparison.variant))
        end
        wanted = remaining.map { |comparison| wanted(comparison) }.max || 1
        [wanted, @budget.rounds_left(result)].min
      end

      # Clear losers drop out of a matrix, except for the baseline's best rival.
      # A variant comes back if later rounds put its rank in doubt.
      #
      #: (Report::Result) -> Array[String]
      def dropped(result)
        return [] if result.names.size < FEWEST_FOR_MATRIX

        ranking = Report::Ranking.new(result)
        losers = ranking.losers - ranking.candidates.first(1)
        losers.map { |variant| result.names.fetch(variant) }
      end

      private

      #: (Report::Comparison) -> Integer
      def wanted(comparison)
        verdict = comparison.verdict
        rounds = verdict.rounds
        if !verdict.useful?
          needed = comparison.judge.rounds_needed(verdict) || Stats::Judge::HORIZON
          [needed - rounds, 1].max
        elsif verdict.outcome == :same
          [FEWEST_FOR_SAME - rounds, 0].max
        else
          0
        end
      end
    end
  end
end
