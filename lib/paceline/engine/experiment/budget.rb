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

      #: (Report::Result) -> Integer
      def rounds_left(result)
        fitting = (@deadline - Clock.now) / result.round_seconds
        [fitting.floor, 0].max
      end
    end
  end
end
