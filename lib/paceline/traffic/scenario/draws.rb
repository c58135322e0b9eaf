# frozen_string_literal: true

module Paceline
  module Scenario
    # The values of the placeholders in one action, or in one user's sign-in. Each
    # is drawn when it is first used, and then keeps its value.
    class Draws
      # A value from the scenario's data, or anything that was captured from JSON.
      #
      # @rbs!
      #   type value = untyped

      attr_reader :values #: Hash[String, value]

      # @rbs @data: Hash[String, Pool]
      # @rbs @seed: Integer
      # @rbs @turn: Integer?
      # @rbs @random: FastRandom?

      # With a `turn`, values are taken in order, so that users get different accounts
      # until the accounts run out.
      #
      #: (Hash[String, Pool], Integer, ?known: Hash[String, value], ?turn: Integer?) -> void
      def initialize(data, seed, known: {}, turn: nil)
        @data = data
        @seed = seed
        @values = known.dup
        @turn = turn
      end

      #: (Placeholder) -> value
      def [](placeholder)
        field = placeholder.field
        return ENV[field.to_s] if placeholder.name == "env"

        value = values.fetch(placeholder.name) { values[placeholder.name] = draw(placeholder) }
        (field && value.is_a?(Hash)) ? value[field] : value
      end

      private

      #: (Placeholder) -> Pool::value
      def draw(placeholder)
        random = (@random ||= FastRandom.new(@seed))
        count = placeholder.words
        return Words.draw(count, random) if count

        pool = @data.fetch(placeholder.name)
        pool.at(@turn || random.rand(pool.size))
      end
    end
  end
end
