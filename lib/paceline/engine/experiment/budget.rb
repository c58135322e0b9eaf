# frozen_string_literal: true

module Paceline
  module Experiment
    # A stopping policy: as many rounds as fit into a time, counted from now.
    class Budget
      # @rbs @deadline: Float

      #: (Float) -> void
      def initialize(seconds)
        @deadline = Clock.now + seconds
      end

      # Rounds that run side by side take as long as one, so only whole waves of them fit.
      #
      #: (Report::Result) -> Integer
      def rounds_left(result)
        rounds = result.run.rounds
        waves = (@deadline - Clock.now) / Stats::Summary.mean(rounds.map(&:seconds))
        [waves.floor * (rounds.last&.side_by_side || 1), 0].max
      end
    end
  end
end
