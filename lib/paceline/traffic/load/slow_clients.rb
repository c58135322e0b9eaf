# frozen_string_literal: true

module Paceline
  module Load
    # Users on a slow line, beside the others. They tie up a server that does not
    # buffer. Their own times say nothing about it, so their requests are not timed.
    class SlowClients
      # When they next need a turn.
      attr_reader :due #: Float

      # @rbs @deck: Scenario::Deck
      # @rbs @scratch: String
      # @rbs @users: Hash[Connection, Scenario::User]
      # @rbs @exchanges: Hash[Connection, Exchange]

      #: (Array[Scenario::User], Scenario::Deck) -> void
      def initialize(users, deck)
        @deck = deck
        @scratch = "".b
        @users = users.to_h { |user| [Connection.new(user.target, SlowLink), user] }
        @exchanges = {}
        @due = users.empty? ? Float::INFINITY : 0.0
      end

      # Moves each on by one piece. The block sees the requests that ended.
      #
      #: () { (Sample) -> void } -> void
      def tick
        @due = Clock.now + SlowLink::TICK
        @users.each do |line, user|
          exchange = @exchanges[line]
          next line.pump(@scratch, false) if exchange && !exchange.over?

          yield exchange.conclude(:ramp) if exchange
          exchange = @exchanges[line] = Exchange.new((exchange && !exchange.visit.done?) ? exchange.visit : @deck.deal(user))
          line.start(exchange) unless exchange.over?
        end
      end

      #: () -> void
      def close = @users.each_key(&:close)
    end
  end
end
