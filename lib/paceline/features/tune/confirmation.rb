# frozen_string_literal: true

module Paceline
  module Tune
    # A stopping policy: as its inner one, unless the winner breaks a limit first.
    class Confirmation
      # @rbs @goal: Goal
      # @rbs @inner: Experiment::Runner::_Policy

      #: (Goal, Experiment::Runner::_Policy) -> void
      def initialize(goal, inner)
        @goal = goal
        @inner = inner
      end

      #: (Report::Result) -> Integer
      def rounds_left(result) = @goal.breaches(result.run.measurements(1)).any? ? 0 : @inner.rounds_left(result)

      #: (Report::Result) -> Array[String]
      def dropped(result) = []
    end
  end
end
