# frozen_string_literal: true

module Paceline
  module Scenario
    # Seeded random numbers that cost nothing to set up, where a Random takes
    # longer than a whole request. This is Park and Miller's generator.
    class Dice
      PRIME = (1 << 31) - 1
      MULTIPLIER = 48_271

      # @rbs @state: Integer

      #: (Integer) -> void
      def initialize(seed)
        @state = seed % (PRIME - 1) + 1
      end

      # A whole number below `size`. A large size takes several throws, to stay even.
      #
      #: (Integer) -> Integer
      def rand(size)
        @state = @state * MULTIPLIER % PRIME
        (size <= 1 << 20) ? @state % size : (@state + PRIME * rand((size >> 10) + 1)) % size
      end
    end
  end
end
