# frozen_string_literal: true

require "socket"

module Paceline
  module Load
    # A keep-alive connection that carries one exchange at a time, never blocking.
    class Connection
      READ_SIZE = 64 << 10

      # Servers close idle connections, Puma 6 after 20 s. Going first avoids the race.
      MAX_IDLE = 10.0

      attr_reader :socket #: Socket?

      # @rbs @target: Target
      # @rbs @scratch: String
      # @rbs @used_at: Float
      # @rbs @unsent: String
      # @rbs @parser: ResponseParser
      # @rbs @exchange: Exchange
      # @rbs @may_retry: bool

      #: (Target) -> void
      def initialize(target)
        @target = target
        @scratch = "".b
        @unsent = "".b
        @used_at = 0.0
      end

      # An idle connection that can be read from has been closed by the server.
      #
      #: () -> bool
      def open?
        io = socket or return false
        return false if Clock.now - @used_at >= MAX_IDLE || io.wait_readable(0)

        true
      end

      # Connects ahead of a request, so that the request's time holds no handshake.
      #
      #: () -> void
      def open
        connect.wait_writable(1)
      end

      #: () -> void
      def close
        socket&.close
        @socket = nil
      end

      #: () -> bool
      def writing? = !@unsent.empty?

      #: (Exchange) -> void
      def start(exchange)
        @exchange = exchange
        reused = open?
        @may_retry = reused && exchange.request.read?
        exchange.begin
        transmit(reused)
      end

      # Sends and receives what can be, without waiting.
      #
      #: () -> void
      def pump
        io = socket or return
        writing? ? write(io) : read(io)
      rescue SystemCallError, IOError => error
        broken(error.message)
      rescue ResponseParser::Malformed => error
        abort(:protocol, error.message)
      end

      #: (Symbol, String) -> void
      def abort(kind, message)
        close
        @exchange.fail(Scenario::Failure.new(message, kind))
      end

      private

      #: () -> Socket
      def connect
        close
        @used_at = Clock.now
        @socket = Socket.new(@target.address.afamily, :STREAM).tap do |io|
          io.setsockopt(:TCP, :NODELAY, 1)
          io.connect_nonblock(@target.address, exception: false)
        end
      end

      #: (bool) -> void
      def transmit(reused)
        @parser = ResponseParser.new(bodiless: @exchange.request.verb == "HEAD")
        @unsent = @exchange.wire
        connect unless reused
        pump
      rescue SystemCallError => error
        abort(:connection, error.message)
      end

      #: (Socket) -> void
      def write(io)
        sent = io.write_nonblock(@unsent, exception: false)
        @unsent = @unsent.byteslice(sent..).to_s if sent.is_a?(Integer)
      end

      #: (Socket) -> void
      def read(io)
        bytes = io.read_nonblock(READ_SIZE, @scratch, exception: false)
        return if bytes.is_a?(Symbol)

        @may_retry = false if bytes
        response = bytes ? @parser.feed(bytes) : @parser.close
        return finish(response) if response

        broken("the server closed the connection") unless bytes
      end

      #: (Response) -> void
      def finish(response)
        @exchange.finish(response)
        @used_at = @exchange.finished
        close unless @parser.reusable?
      end

      # A server may close a kept connection just as a request leaves. A read that
      # got no byte back goes out once more, and its time runs on.
      #
      #: (String) -> void
      def broken(message)
        return abort(:connection, message) unless @may_retry

        @may_retry = false
        transmit(false)
      end
    end
  end
end
