# frozen_string_literal: true

module Paceline
  module Load
    # Acts like a poor mobile connection. No selector watches it: SlowClients moves one piece
    # on each tick.
    class SlowSocket < ClientSocket
      TICK = 0.05
      BYTES_UP = 64
      BYTES_DOWN = 2048

      # A large request is sent in larger pieces, or it would never finish.
      MAX_PIECES_UP = 100

      # @rbs @piece_size: Integer?

      #: (String) -> String?
      def write(bytes)
        size = (@piece_size ||= [BYTES_UP, bytes.bytesize / MAX_PIECES_UP].max)
        piece = bytes.byteslice(0, size).to_s
        sent = piece.bytesize - super(piece).to_s.bytesize
        return bytes.byteslice(sent..) if sent < bytes.bytesize

        @piece_size = nil
      end

      #: (String) -> (String | Symbol | nil)
      def read(buffer) = @io.read_nonblock(BYTES_DOWN, buffer, exception: false)

      #: (String) -> bool
      def more?(_bytes) = false

      private

      # With a large receive buffer, the server could hand over the whole response at once.
      #
      #: () -> void
      def configure
        super
        @socket.setsockopt(:SOCKET, :RCVBUF, BYTES_DOWN * 2)
      end

      #: (ClientSocket::owner) -> nil
      def register(_owner) = nil
    end
  end
end
