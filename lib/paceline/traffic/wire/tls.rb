# frozen_string_literal: true

require "openssl"

module Paceline
  module Wire
    # How a target's connections are encrypted, and its certificate checked.
    class Tls
      # A TLS socket that raises IOError, as a plain socket does.
      class Stream
        # @rbs @socket: OpenSSL::SSL::SSLSocket
        # @rbs @name: String?

        # The certificate must be for `name`, if one is given.
        #
        #: (OpenSSL::SSL::SSLSocket, String?) -> void
        def initialize(socket, name)
          @socket = socket
          @name = name
        end

        # Continues the handshake. Returns what it waits for (:r or :w), or nil once it is done.
        #
        #: () -> Symbol?
        def handshake
          result = @socket.connect_nonblock(exception: false)
          return (result == :wait_readable) ? :r : :w if result.is_a?(Symbol)

          name = @name
          @socket.post_connection_check(name) if name
          nil
        rescue OpenSSL::SSL::SSLError => error
          remedy = if error.message.include?("certificate")
            "trust its issuer with SSL_CERT_FILE, or pass --insecure"
          else
            "check that the port speaks HTTPS"
          end
          raise IOError, "TLS failed (#{error.message.sub(/\A.*state=[^:]*: /, "")}); #{remedy}"
        end

        #: (String, exception: false) -> (Integer | Symbol)
        def write_nonblock(bytes, exception:)
          @socket.write_nonblock(bytes, exception: exception)
        rescue OpenSSL::SSL::SSLError => error
          raise IOError, "TLS failed (#{error.message})"
        end

        # Many servers close the connection without a TLS close_notify. That is no error.
        #
        #: (Integer, String, exception: false) -> (String | Symbol | nil)
        def read_nonblock(size, buffer, exception:)
          @socket.read_nonblock(size, buffer, exception: exception)
        rescue OpenSSL::SSL::SSLError => error
          return if error.message.include?("unexpected eof")

          raise IOError, "TLS failed (#{error.message})"
        end
      end

      # @rbs @name: String
      # @rbs @verify: bool
      # @rbs @context: OpenSSL::SSL::SSLContext

      #: (String, verify: bool) -> void
      def initialize(name, verify:)
        @name = name
        @verify = verify
        @context = OpenSSL::SSL::SSLContext.new
        mode = verify ? OpenSSL::SSL::VERIFY_PEER : OpenSSL::SSL::VERIFY_NONE
        @context.set_params(verify_mode: mode, verify_hostname: false)
      end

      # RFC 6066 does not allow an IP address as the server name.
      #
      #: (Socket) -> Stream
      def wrap(socket)
        secure = OpenSSL::SSL::SSLSocket.new(socket, @context)
        secure.hostname = @name unless @name.match?(/\A[\d.]+\z|:/)
        Stream.new(secure, (@name if @verify))
      end
    end
  end
end
