# frozen_string_literal: true

module Paceline
  module Load
    # A keep-alive connection that carries one exchange at a time, and never blocks.
    class Connection
      # Keeps an endless body from starving the other connections.
      READS_AT_ONCE = 16

      # Servers close idle connections, Puma 6 after 20 s. Closing first avoids that race.
      MAX_IDLE = 10.0

      # A GET or HEAD that follows a response this closely is sent without checking that the
      # socket is still open, as it can be sent again.
      JUST_USED = 0.01

      # How many requests were sent a second time.
      attr_reader :retries #: Integer

      # @rbs @target: Wire::Target
      # @rbs @socket_class: singleton(ClientSocket)
      # @rbs @parser: Wire::ResponseParser
      # @rbs @socket: ClientSocket?
      # @rbs @used_at: Float
      # @rbs @unsent: String?
      # @rbs @exchange: Exchange?
      # @rbs @may_retry: bool

      #: (Wire::Target, ?singleton(ClientSocket)) -> void
      def initialize(target, socket_class = ClientSocket)
        @target = target
        @socket_class = socket_class
        @parser = Wire::ResponseParser.new
        @used_at = 0.0
        @retries = 0
      end

      #: () -> bool
      def open? = Clock.now - @used_at < MAX_IDLE && @socket&.idle? == true

      # Connects ahead of a request, so that the request's time includes no handshake.
      #
      #: () -> void
      def open
        connect.wait_until_connected(1)
      end

      # Moves it to the selector of the thread that calls.
      #
      #: () -> void
      def listen_here = @socket&.listen_here(self)

      #: () -> void
      def close
        @socket&.close
        @socket = nil
      end

      # Starts the exchange's clock and sends its request. True if the exchange failed at once.
      #
      #: (Exchange) -> boolish
      def start(exchange)
        @exchange = exchange
        harmless = exchange.request.read?
        socket = @socket
        unless harmless && exchange.start_clock - @used_at < JUST_USED
          socket = nil unless open?
          exchange.start_clock
        end
        @may_retry = socket ? harmless : false
        transmit(exchange, socket)
      end

      # Sends and receives as much as it can without waiting. True if that ended the exchange.
      # If the caller is `late`, the kernel is asked when the response arrived.
      #
      #: (String, bool) -> boolish
      def pump(buffer, late)
        socket = @socket
        return unless socket

        exchange = @exchange
        return close_unless_idle(socket) unless exchange

        unsent = @unsent
        return if unsent && !write(socket, unsent)

        read(socket, exchange, buffer, late)
      rescue SystemCallError, IOError => error
        retry_or_abort(error)
      rescue Wire::ResponseParser::Malformed => error
        abort(:protocol, error.message)
      end

      #: (Symbol, String) -> true
      def abort(kind, message)
        close
        @exchange&.fail(Wire::Failure.new(message, kind))
        @exchange = nil
        true
      end

      private

      #: () -> ClientSocket
      def connect
        close
        @used_at = Clock.now
        @socket = @socket_class.new(@target, self)
      end

      #: (ClientSocket) -> nil
      def close_unless_idle(socket)
        close unless socket.idle?
        nil
      end

      #: (Exchange, ClientSocket?) -> boolish
      def transmit(exchange, socket)
        @parser.reset(exchange.request.head?)
        write(socket || connect, exchange.wire)
        false
      rescue SystemCallError, IOError => error
        retry_or_abort(error)
      end

      # True if the socket is ready to be read. A server may answer and hang up before it has
      # read the whole request, and that response counts.
      #
      #: (ClientSocket, String) -> bool
      def write(socket, bytes)
        @unsent = socket.write(bytes)
        socket.connected?
      rescue Errno::EPIPE, Errno::ECONNRESET
        partly_sent = bytes.bytesize < @exchange&.wire&.bytesize.to_i
        raise unless socket.connected? && partly_sent

        true
      end

      #: (ClientSocket, Exchange, String, bool) -> boolish
      def read(socket, exchange, buffer, late)
        reads = 0
        while (reads += 1) <= READS_AT_ONCE
          stamp = late ? socket.arrival_time : nil
          bytes = socket.read(buffer)
          return socket.acknowledge if bytes.is_a?(Symbol)

          arrived_at = stamp || Clock.now
          @may_retry = false if bytes
          response = bytes ? @parser.feed(buffer) : @parser.close
          return finish(exchange, response, arrived_at) if response
          raise EOFError, "the server closed the connection" unless bytes
          return socket.acknowledge unless socket.more?(buffer)
        end
      end

      #: (Exchange, Wire::Response, Float) -> true
      def finish(exchange, response, time)
        @used_at = time
        @exchange = nil
        exchange.finish(response, time)
        close unless @parser.reusable? && @target.keep_alive && !@unsent
        true
      end

      # A server may close a kept connection just as a request is sent. A GET or HEAD that got
      # no byte back is sent once more, and its clock keeps running.
      #
      #: (StandardError) -> boolish
      def retry_or_abort(error)
        exchange = @exchange
        return abort(:connection, error.message.sub(/ - .*/m, "")) unless exchange && @may_retry

        @may_retry = false
        @retries += 1
        transmit(exchange, nil)
      end
    end
  end
end
