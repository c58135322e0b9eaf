# frozen_string_literal: true

module Paceline
  module Tune
    # Stops the confirmation when the winner breaks a limit, or its gain does not last.
    # Until then, another policy decides.
    class ConfirmationPolicy
      # @rbs @goal: Goal
      # @rbs @inner: Experiment::Runner::_Policy

      #: (Goal, Experiment::Runner::_Policy) -> void
      def initialize(goal, inner)
        @goal = goal
        @inner = inner
      end

      #: (Report::Result) -> Integer
      def rounds_left(result)
        return 0 if @goal.breaches(result.run.measurements(1)).any? || @goal.gain_ends(result)

        @inner.rounds_left(result)
      end

      #: (Report::Result) -> Array[String]
      def dropped(result) = []
    end
  end
end
