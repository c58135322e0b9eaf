# frozen_string_literal: true

module Paceline
  module Scenario
    # Deals actions in a seeded order. Like cards, they come in shuffled packs that
    # hold each action by its weight, so even a short round has the right mix.
    class Deck
      LARGEST_PACK = 1000
      NO_DRAWS = Draws.new({}, 0)

      # @rbs @script: Script
      # @rbs @random: Random
      # @rbs @pack: Array[Action]
      # @rbs @cards: Array[Action]

      # With `names`, it deals only those actions.
      #
      #: (Script, Integer, ?Array[String]?) -> void
      def initialize(script, seed, names = nil)
        @script = script
        @random = Random.new(seed)
        actions = script.actions.select { |action| names.nil? || names.include?(action.name) }
        counts = counts_in_pack(actions.map(&:weight))
        @pack = actions.zip(counts).flat_map { |action, count| [action] * count.to_i }
        @cards = []
      end

      # The next action, as that user's visit.
      #
      #: (User) -> Visit
      def deal(user)
        @cards = @pack.shuffle(random: @random) if @cards.empty? && @pack.size > 1
        action = @cards.pop || @pack.fetch(0)
        Visit.new(action.name, action.steps, user, action.fixed ? NO_DRAWS : draws_for(user))
      end

      private

      #: (User) -> Draws
      def draws_for(user) = Draws.new(@script.data, @random.rand(1 << 60), known: user.identity)

      #: (Array[Float]) -> Array[Integer]
      def counts_in_pack(weights)
        whole = weights.map { |weight| [(weight * 1000).round, 1].max }
        divisor = [whole.reduce(0, :gcd).to_f, whole.sum.fdiv(LARGEST_PACK)].max
        whole.map { |count| [(count / divisor).round, 1].max }
      end
    end
  end
end
