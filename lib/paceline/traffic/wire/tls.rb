# frozen_string_literal: true

require "openssl"

module Paceline
  module Wire
    # How a target's connections are encrypted, and its certificate checked.
    class Tls
      # A TLS socket that fails as a plain one does.
      class Stream
        # @rbs @socket: untyped
        # @rbs @name: String?

        # The certificate must be for `name`, if one is given.
        #
        #: (untyped, String?) -> void
        def initialize(socket, name)
          @socket = socket
          @name = name
        end

        # What the handshake waits for, or nil once it is done.
        #
        #: () -> Symbol?
        def shake_hands
          result = @socket.connect_nonblock(exception: false)
          return (result == :wait_readable) ? :r : :w if result.is_a?(Symbol)

          @socket.post_connection_check(@name) if @name
          nil
        rescue OpenSSL::SSL::SSLError => error
          untrusted = error.message.match?(/certificate/)
          remedy = untrusted ? "trust its issuer with SSL_CERT_FILE, or pass --insecure" : "check that the port speaks HTTPS"
          raise IOError, "TLS failed (#{error.message.sub(/\A.*state=[^:]*: /, "")}); #{remedy}"
        end

        #: (String, exception: false) -> (Integer | Symbol)
        def write_nonblock(bytes, exception:)
          @socket.write_nonblock(bytes, exception: exception)
        rescue OpenSSL::SSL::SSLError => error
          raise IOError, "TLS failed (#{error.message})"
        end

        # Many servers close without saying goodbye.
        #
        #: (Integer, String, exception: false) -> (String | Symbol | nil)
        def read_nonblock(size, buffer, exception:)
          @socket.read_nonblock(size, buffer, exception: exception)
        rescue OpenSSL::SSL::SSLError => error
          raise IOError, "TLS failed (#{error.message})" unless error.message.include?("unexpected eof")
        end
      end

      # @rbs @name: String
      # @rbs @verify: bool
      # @rbs @context: untyped

      #: (String, verify: bool) -> void
      def initialize(name, verify:)
        @name = name
        @verify = verify
        @context = OpenSSL::SSL::SSLContext.new
        @context.set_params(verify_mode: verify ? OpenSSL::SSL::VERIFY_PEER : OpenSSL::SSL::VERIFY_NONE, verify_hostname: false)
      end

      # An address is no server name, by RFC 6066.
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
