# frozen_string_literal: true

module Paceline
  module Load
    # Carries many exchanges at once on one thread.
    class Reactor
      # @rbs @timeout: Float
      # @rbs @active: Hash[Connection, Exchange]

      #: (Float) -> void
      def initialize(timeout)
        @timeout = timeout
        @active = {} #: Hash[Connection, Exchange]
        @active.compare_by_identity
      end

      #: () -> bool
      def idle? = @active.empty?

      #: (Connection, Exchange) -> void
      def start(connection, exchange)
        @active[connection] = exchange
        connection.start(exchange) unless exchange.over?
      end

      # Waits until some exchanges are over, or until the time `latest`. All that
      # is ready is read first, so no answer's time holds the handling of another.
      #
      #: (?Float) -> Hash[Connection, Exchange]
      def wait(latest = Float::INFINITY)
        loop do
          over = @active.select { |_, exchange| exchange.over? }
          return over.each_key { |connection| @active.delete(connection) } if over.any? || Clock.now >= latest

          poll(latest)
        end
      end

      # Sends one request, and waits for its end.
      #
      #: (Connection, Exchange) -> Exchange
      def complete(connection, exchange)
        start(connection, exchange)
        wait
        exchange
      end

      private

      #: (Float) -> void
      def poll(latest)
        by_socket = @active.keys.to_h { |connection| [connection.socket, connection] } #: Hash[untyped, Connection]
        writers, readers = by_socket.keys.partition { |socket| by_socket.fetch(socket).writing? }
        oldest = @active.values.first&.started || Clock.now
        ready = IO.select(readers, writers, nil, [[latest, oldest + @timeout].min - Clock.now, 0.0].max)
        ready&.flatten&.each { |socket| by_socket.fetch(socket).pump }
        expire if Clock.now >= oldest + @timeout
      end

      #: () -> void
      def expire
        @active.each do |connection, exchange|
          next if exchange.over? || Clock.now - exchange.started < @timeout

          connection.abort(:timeout, "it timed out after #{"%g" % @timeout} s; raise --timeout if the app needs longer")
        end
      end
    end
  end
end
