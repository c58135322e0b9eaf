# frozen_string_literal: true

require "socket"

module Paceline
  module Load
    # A non-blocking socket to the target, with TLS if the target has it.
    class ClientSocket
      READ_SIZE = 64 << 10
      PEEK = Socket::MSG_PEEK
      TIMESTAMPS = Socket.const_defined?(:SO_TIMESTAMPNS)
      QUICK_ACKS = Socket.const_defined?(:TCP_QUICKACK)

      # @rbs! type owner = Connection | Cable::Subscriber

      # @rbs @socket: Socket
      # @rbs @tls: Wire::Tls::Stream?
      # @rbs @io: Socket | Wire::Tls::Stream
      # @rbs @monitor: NIO::Monitor?
      # @rbs @interest: Symbol
      # @rbs @connected: bool

      # The reactor's selector returns the `owner` when the socket is ready.
      #
      #: (Wire::Target, owner) -> void
      def initialize(target, owner)
        @socket = Socket.new(target.address.afamily, :STREAM)
        @connected = false
        @interest = :r
        configure
        @socket.connect_nonblock(target.address, exception: false)
        @tls = target.tls&.wrap(@socket)
        @io = @tls || @socket
        @monitor = register(owner)
      rescue SystemCallError
        @socket&.close
        raise
      end

      # True once it has connected, and finished any TLS handshake.
      #
      #: () -> bool
      def connected? = @connected

      #: (Integer) -> void
      def wait_until_connected(seconds) = @socket.wait_writable(seconds)

      # Writes as much as it can. Returns the rest, or nil if all was written.
      #
      #: (String) -> String?
      def write(bytes)
        return bytes unless @connected || continue_connecting

        sent = @io.write_nonblock(bytes, exception: false)
        if sent == bytes.bytesize
          listen_for(:r) unless @interest == :r
          return
        end

        listen_for(:rw)
        sent.is_a?(Integer) ? bytes.byteslice(sent..) : bytes
      end

      # Returns nil at the end of the stream, and a symbol if nothing has arrived.
      #
      #: (String) -> (String | Symbol | nil)
      def read(buffer) = @io.read_nonblock(READ_SIZE, buffer, exception: false)

      # True if more may be waiting after a read of these bytes.
      #
      #: (String) -> bool
      def more?(bytes) = @tls ? true : bytes.bytesize == READ_SIZE

      # A server without TCP_NODELAY holds back the rest of a response until its first part is
      # acknowledged (Nagle's algorithm), and the kernel delays that by 40 ms. Linux can be told
      # to acknowledge now. It forgets this setting, so it is set after each part.
      #
      #: () -> nil
      def acknowledge
        @socket.setsockopt(:TCP, :QUICKACK, 1) if QUICK_ACKS
        nil
      end

      # Between requests, a socket becomes readable only when the server closes it.
      #
      #: () -> bool
      def idle?
        @io.read_nonblock(1, +"", exception: false) == :wait_readable
      rescue SystemCallError, IOError
        false
      end

      # When the kernel received the last of the waiting bytes. Only Linux tells.
      #
      #: () -> Float?
      def arrival_time
        return unless TIMESTAMPS

        peek = @socket.recvmsg_nonblock(READ_SIZE, PEEK, 64, exception: false) #: untyped
        return unless peek.is_a?(Array)

        bytes, _sender, _flags, control = peek
        # Freeing the copy at once saves garbage collections.
        bytes.clear
        stamp = control&.timestamp
        Clock.now - [Time.now - stamp, 0.0].max if stamp
      end

      #: (owner) -> void
      def listen_here(owner)
        return if @monitor&.selector.equal?(Reactor.selector)

        @monitor&.close
        @monitor = register(owner)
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
        @socket.setsockopt(:SOCKET, :TIMESTAMPNS, 1) if TIMESTAMPS
      end

      #: (owner) -> NIO::Monitor?
      def register(owner)
        monitor = Reactor.selector.register(@socket, @interest)
        monitor.value = owner
        monitor
      end

      #: (Symbol) -> void
      def listen_for(interest)
        @monitor&.interests = @interest = interest
      end

      # A refused connection is writable too, and fails on its first write.
      #
      #: () -> bool
      def continue_connecting
        waiting_for = @socket.wait_writable(0) ? @tls&.handshake : :w
        listen_for(waiting_for) if waiting_for
        @connected = waiting_for.nil?
      end
    end
  end
end
