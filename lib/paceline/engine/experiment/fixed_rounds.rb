# frozen_string_literal: true

module Paceline
  module Experiment
    # A stopping policy: exactly so many rounds, or fewer if the budget ends.
    class FixedRounds
      attr_reader :count #: Integer

      # @rbs @budget: Budget?

      #: (Integer, ?Budget?) -> void
      def initialize(count, budget = nil)
        @count = count
        @budget = budget
      end

      #: (Report::Result) -> Integer
      def rounds_left(result)
        wanted = @count - result.rounds
        [wanted, @budget&.rounds_left(result) || wanted].min
      end

      #: (Report::Result) -> Array[String]
      def dropped(result) = []
    end
  end
end
