# frozen_string_literal: true

require "socket"

module Paceline
  module Load
    # A socket to the target, with TLS where that is asked for, under the eye of the selector.
    class Link
      STAMPS = Socket.const_defined?(:SO_TIMESTAMPNS)
      QUICK_ACKS = Socket.const_defined?(:TCP_QUICKACK)

      # Whether it has connected, and shaken hands.
      attr_reader :up #: bool

      # @rbs @socket: Socket
      # @rbs @tls: Wire::Tls::Stream?
      # @rbs @io: Socket | Wire::Tls::Stream
      # @rbs @monitor: NIO::Monitor?
      # @rbs @interest: Symbol

      # The selector hands back the `owner` when there is something to do.
      #
      #: (Wire::Target, Connection) -> void
      def initialize(target, owner)
        @socket = Socket.new(target.address.afamily, :STREAM)
        @up = false
        @interest = :r
        configure
        @socket.connect_nonblock(target.address, exception: false)
        @tls = target.tls&.wrap(@socket)
        @io = @tls || @socket
        @monitor = watch(owner)
      rescue SystemCallError
        @socket&.close
        raise
      end

      #: (Integer) -> void
      def await(seconds) = @socket.wait_writable(seconds)

      # Writes what can be, and gives the rest, if any is left.
      #
      #: (String) -> String?
      def write(bytes)
        return bytes unless @up || establish

        sent = @io.write_nonblock(bytes, exception: false)
        rest = bytes.byteslice((sent.is_a?(Integer) ? sent : 0)..) unless sent == bytes.bytesize
        listen(rest ? :rw : :r) if rest || @interest != :r
        rest
      end

      # Nil at the end of the stream, and a symbol if nothing has come.
      #
      #: (String) -> (String | Symbol | nil)
      def read(scratch) = @io.read_nonblock(Connection::READ_SIZE, scratch, exception: false)

      # Whether that read may have left something behind.
      #
      #: (String) -> bool
      def more?(bytes) = @tls ? true : bytes.bytesize == Connection::READ_SIZE

      # A server without TCP_NODELAY holds the rest of a response back until its first part is
      # acknowledged (Nagle's algorithm), and the kernel delays that by 40 ms. Linux can be told
      # to acknowledge now. It forgets that, so it is told after each part.
      #
      #: () -> nil
      def acknowledge
        @socket.setsockopt(:TCP, :QUICKACK, 1) if QUICK_ACKS
        nil
      end

      # An idle link that can be read from has been closed by the server.
      #
      #: () -> bool
      def quiet?
        @io.read_nonblock(1, +"", exception: false) == :wait_readable
      rescue SystemCallError, IOError
        false
      end

      # When the kernel received the last of the bytes that wait, where it tells.
      #
      #: () -> Float?
      def arrival
        return unless STAMPS

        message = @socket.recvmsg_nonblock(Connection::READ_SIZE, Socket::MSG_PEEK, 64, exception: false) #: untyped
        return unless message.is_a?(Array)

        # Freeing the copy at once spares garbage collections.
        message[0].clear
        stamp = message[3]&.timestamp
        Clock.now - [Time.now - stamp, 0.0].max if stamp
      end

      #: () -> void
      def close
        @monitor&.close
        @socket.close
      end

      private

      #: () -> void
      def configure
        @socket.setsockopt(Socket::IPPROTO_TCP, Socket::TCP_NODELAY, 1)
        @socket.setsockopt(:SOCKET, :TIMESTAMPNS, 1) if STAMPS
      end

      #: (Connection) -> NIO::Monitor?
      def watch(owner) = Reactor.selector.register(@socket, :r).tap { |monitor| monitor.value = owner }

      #: (Symbol) -> void
      def listen(interest)
        @monitor&.interests = @interest = interest
      end

      # A refused connection is writable too, and fails with its first write.
      #
      #: () -> bool
      def establish
        waiting = @socket.wait_writable(0) ? @tls&.shake_hands : :w
        listen(waiting) if waiting
        @up = waiting.nil?
      end
    end
  end
end
