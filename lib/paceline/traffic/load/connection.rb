# frozen_string_literal: true

module Paceline
  module Load
    # A keep-alive connection that carries one exchange at a time, never blocking.
    class Connection
      READ_SIZE = 64 << 10

      # So that an endless body cannot starve the other connections.
      READS_AT_ONCE = 16

      # Servers close idle connections, Puma 6 after 20 s. Going first avoids the race.
      MAX_IDLE = 10.0

      # A read that follows an answer this closely goes out unchecked, as it can be sent again.
      TRUSTED = 0.01

      # How many requests went out a second time.
      attr_reader :retries #: Integer

      # @rbs @target: Wire::Target
      # @rbs @kind: singleton(Link)
      # @rbs @parser: Wire::ResponseParser
      # @rbs @link: Link?
      # @rbs @used_at: Float
      # @rbs @unsent: String?
      # @rbs @exchange: Exchange?
      # @rbs @may_retry: bool

      #: (Wire::Target, ?singleton(Link)) -> void
      def initialize(target, kind = Link)
        @target = target
        @kind = kind
        @parser = Wire::ResponseParser.new
        @used_at = 0.0
        @retries = 0
      end

      #: () -> bool
      def open? = Clock.now - @used_at < MAX_IDLE && @link&.quiet? == true

      # Connects ahead of a request, so that the request's time holds no handshake.
      #
      #: () -> void
      def open
        connect.await(1)
      end

      #: () -> void
      def close
        @link&.close
        @link = nil
      end

      # Like `pump`, it tells whether the exchange is over.
      #
      #: (Exchange) -> boolish
      def start(exchange)
        @exchange = exchange
        read = exchange.request.read?
        link = @link
        unless read && exchange.begin - @used_at < TRUSTED
          link = nil unless open?
          exchange.begin
        end
        @may_retry = link ? read : false
        transmit(exchange, link)
      end

      # Sends and receives what can be, without waiting, and tells whether that ended
      # the exchange. When the caller is `late`, the kernel is asked when the answer came.
      #
      #: (String, bool) -> boolish
      def pump(scratch, late)
        link = @link or return
        exchange = @exchange or return (close unless link.quiet?)

        unsent = @unsent
        return if unsent && !write(link, unsent)

        read(link, exchange, scratch, late)
      rescue SystemCallError, IOError => error
        broken(error)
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

      #: () -> Link
      def connect
        close
        @used_at = Clock.now
        @link = @kind.new(@target, self)
      end

      #: (Exchange, Link?) -> boolish
      def transmit(exchange, link)
        @parser.reset(exchange.request.head?)
        write(link || connect, exchange.wire)
        false
      rescue SystemCallError, IOError => error
        broken(error)
      end

      # Whether the link is up. A server may answer before it has read all of a request.
      #
      #: (Link, String) -> bool
      def write(link, bytes)
        @unsent = link.write(bytes)
        link.up
      rescue Errno::EPIPE, Errno::ECONNRESET
        raise unless link.up && bytes.bytesize < @exchange&.wire&.bytesize.to_i

        true
      end

      #: (Link, Exchange, String, bool) -> boolish
      def read(link, exchange, scratch, late)
        reads = 0
        while (reads += 1) <= READS_AT_ONCE
          came_at = link.arrival if late
          bytes = link.read(scratch)
          return link.acknowledge if bytes == :wait_readable || bytes == :wait_writable

          came_at ||= Clock.now
          @may_retry = false if bytes
          response = bytes ? @parser.feed(scratch) : @parser.close
          return finish(exchange, response, came_at) if response
          raise EOFError, "the server closed the connection" unless bytes
          return link.acknowledge unless link.more?(scratch)

          came_at = nil
        end
      end

      #: (Exchange, Wire::Response, Float) -> true
      def finish(exchange, response, time)
        exchange.finish(response, @used_at = time)
        @exchange = nil
        close unless @parser.reusable? && @target.keep_alive && !@unsent
        true
      end

      # A server may close a kept connection just as a request leaves. A read that
      # got no byte back goes out once more, and its time runs on.
      #
      #: (StandardError) -> boolish
      def broken(error)
        exchange = @exchange
        return abort(:connection, error.message.sub(/ - .*/m, "")) unless exchange && @may_retry

        @may_retry = false
        @retries += 1
        transmit(exchange, nil)
      end
    end
  end
end
