# frozen_string_literal: true

module Paceline
  module Plan
    # Names a scenario's endpoints. A step has one for its own request, the next for those that
    # redirects lead to, and then any for its Turbo frames and its message.
    class EndpointNames
      MAX_STEPS = 10_000

      # A stored request has 16 bits for its endpoint.
      MAX_NAMES = 1 << 16

      # Matches the name of an endpoint that is not a step's own request.
      FOLLOW_UP = / \((redirected|frames|frame .+|received)\)\z/

      attr_reader :names #: Array[String]

      # The real name of each endpoint whose name has a masked secret in it.
      attr_reader :unmasked #: Hash[String, String]

      # @rbs @uses: Hash[String, Integer]
      # @rbs @steps: Integer

      #: () -> void
      def initialize
        @names = []
        @unmasked = {}
        @uses = {}
        @steps = 0
      end

      # Returns the index of the step's own endpoint. `shown` is `typed` with its secrets masked.
      #
      #: (String, String) -> Integer
      def add_step(typed, shown)
        if (@steps += 1) > MAX_STEPS
          raise InputError.new("there are more than #{MAX_STEPS} steps.", code: :too_large,
            remedy: "Use `data:` for what varies.")
        end

        step = add(shown)
        unmasked[names.fetch(step)] = typed unless typed == shown
        add_part(step, "redirected")
        step
      end

      #: (Integer, String) -> Integer
      def add_part(step, part) = add("#{names.fetch(step)} (#{part})")

      private

      #: (String) -> Integer
      def add(wanted)
        if names.size == MAX_NAMES
          raise InputError.new("there are more than #{MAX_NAMES} endpoints.", code: :too_large,
            remedy: "Name fewer `frames`.")
        end

        name = wanted
        name = "#{wanted} (#{@uses[wanted] += 1})" while @uses.key?(name)
        @uses[name] = 1
        names.push(name).size - 1
      end
    end
  end
end
