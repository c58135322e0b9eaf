# frozen_string_literal: true

module Paceline
  module Scenario
    # Park and Miller's random number generator. Each visit needs a seeded generator, and
    # `Random.new` takes longer than a whole request.
    class FastRandom
      PRIME = (1 << 31) - 1
      MULTIPLIER = 48_271

      # @rbs @state: Integer

      #: (Integer) -> void
      def initialize(seed)
        @state = seed % (PRIME - 1) + 1
      end

      # A whole number below `size`. A large size combines several draws, to stay uniform.
      #
      #: (Integer) -> Integer
      def rand(size)
        @state = @state * MULTIPLIER % PRIME
        (size <= 1 << 20) ? @state % size : (@state + PRIME * rand((size >> 10) + 1)) % size
      end
    end
  end
end
