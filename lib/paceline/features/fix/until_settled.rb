# frozen_string_literal: true

module Paceline
  module Fix
    # A stopping policy: until it is clear what becomes of each patch, or the budget ends.
    class UntilSettled
      MOST_ROUNDS = 20

      # Two can run side by side.
      STEP = 2

      # @rbs @budget: Experiment::Budget
      # @rbs @open: ^(Report::Result) -> Array[String]

      # The block gives the variants that need more rounds.
      #
      #: (Experiment::Budget) { (Report::Result) -> Array[String] } -> void
      def initialize(budget, &open)
        @budget = budget
        @open = open
      end

      #: (Report::Result) -> Integer
      def rounds_left(result)
        return 0 if @open.call(result).empty?

        [STEP, MOST_ROUNDS - result.rounds, @budget.rounds_left(result)].min
      end

      #: (Report::Result) -> Array[String]
      def dropped(result) = result.names.drop(1) - @open.call(result)
    end
  end
end
