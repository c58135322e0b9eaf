# frozen_string_literal: true

require "socket"

module Paceline
  module Servers
    # Sends a first request to a server that is booting. It never blocks, so the caller can watch
    # for a crash in the meantime.
    class ReadinessCheck
      HEAD = "HEAD / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
      INVALID = "?\r\n\r\n"

      # @rbs @port: Integer
      # @rbs @request: String
      # @rbs @socket: TCPSocket?
      # @rbs @answered: bool

      #: (Integer) -> bool
      def self.open?(port)
        TCPSocket.new("127.0.0.1", port).close
        true
      rescue SystemCallError
        false
      end

      #: (Integer, String) -> void
      def initialize(port, request)
        @port = port
        @request = request
        @answered = false
      end

      # A connection that ends with no answer is tried again.
      #
      #: () -> bool
      def answered?
        return true if @answered

        socket = @socket ||= connect
        bytes = socket.read_nonblock(64 << 10, exception: false)
        close unless bytes.is_a?(Symbol)
        @answered = bytes.is_a?(String)
      rescue SystemCallError
        close
        false
      end

      #: () -> void
      def close
        @socket&.close
        @socket = nil
      end

      private

      #: () -> TCPSocket
      def connect
        socket = TCPSocket.new("127.0.0.1", @port)
        socket.write(@request)
        socket
      end
    end
  end
end
