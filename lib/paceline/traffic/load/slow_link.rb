# frozen_string_literal: true

module Paceline
  module Load
    # A poor mobile line. No selector watches it: its owner moves one piece each tick.
    class SlowLink < Link
      TICK = 0.05
      BYTES_UP = 64
      BYTES_DOWN = 2048

      # A large request goes in larger pieces, or it would never end.
      PIECES_UP = 100

      # @rbs @piece: Integer?

      #: (String) -> String?
      def write(bytes)
        piece = bytes.byteslice(0, @piece ||= [BYTES_UP, bytes.bytesize / PIECES_UP].max).to_s
        sent = piece.bytesize - super(piece).to_s.bytesize
        (sent < bytes.bytesize) ? bytes.byteslice(sent..) : (@piece = nil)
      end

      #: (String) -> (String | Symbol | nil)
      def read(scratch) = @io.read_nonblock(BYTES_DOWN, scratch, exception: false)

      #: (String) -> bool
      def more?(_bytes) = false

      private

      # A roomy buffer would take the whole response off the server's hands at once.
      #
      #: () -> void
      def configure
        super
        @socket.setsockopt(:SOCKET, :RCVBUF, BYTES_DOWN * 2)
      end

      #: (Connection) -> nil
      def watch(_owner) = nil
    end
  end
end
