# frozen_string_literal: true

module Paceline
  module Load
    # Extra users on slow connections. They tie up a server that does not buffer requests and
    # responses. Their own times say nothing about the server, so they are not timed.
    class SlowClients
      # The time of the next `tick`.
      attr_reader :due #: Float

      # @rbs @deck: Scenario::Deck
      # @rbs @buffer: String
      # @rbs @users: Hash[Connection, Scenario::User]
      # @rbs @exchanges: Hash[Connection, Exchange]

      #: (Array[Scenario::User], Scenario::Deck) -> void
      def initialize(users, deck)
        @deck = deck
        @buffer = "".b
        @users = users.to_h { |user| [Connection.new(user.target, SlowSocket), user] }
        @exchanges = {}
        @due = users.empty? ? Float::INFINITY : 0.0
      end

      # Moves each client on by one piece. Yields the requests that have ended.
      #
      #: () { (Sample) -> void } -> void
      def tick
        @due = Clock.now + SlowSocket::TICK
        @users.each do |connection, user|
          exchange = @exchanges[connection]
          next connection.pump(@buffer, false) if exchange && !exchange.over?

          yield exchange.conclude(:ramp) if exchange
          visit = exchange&.visit
          start(connection, (visit && !visit.done?) ? visit : @deck.deal(user))
        end
      end

      #: () -> void
      def close = @users.each_key(&:close)

      private

      #: (Connection, Scenario::Visit) -> void
      def start(connection, visit)
        exchange = @exchanges[connection] = Exchange.new(visit)
        connection.start(exchange) unless exchange.over?
      end
    end
  end
end
