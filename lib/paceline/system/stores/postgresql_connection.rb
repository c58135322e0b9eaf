# frozen_string_literal: true

require_relative "postgresql_filter"

module Paceline
  module Stores
    # A relayed connection in PostgreSQL's protocol. After the start-up, each message
    # is a letter, a length and a body.
    class PostgresqlConnection < RelayConnection
      CANCEL = 80_877_102
      TLS = 80_877_103
      GSS = 80_877_104

      # The request to authenticate that lists the mechanisms.
      SASL = 10

      private

      #: () -> void
      def sign_in
        startup = read_startup
        check_startup(startup) unless startup.unpack1("N") == CANCEL
        connect
        negotiate if tls?
        @server.write([startup.bytesize + 4].pack("N") + startup)
        authenticate
      end

      #: () -> String
      def read_startup
        body = read(@client, read(@client, 4).unpack1("N").to_i - 4)
        return body unless [TLS, GSS].include?(body.unpack1("N").to_i)

        @client.write("N")
        read_startup
      end

      #: (String) -> void
      def check_startup(startup)
        words = startup.byteslice(4..).to_s.split("\0", -1)
        options = words.each_slice(2).to_h { |pair| [pair.first, pair.last] }
        refuse("a connection for replication") if options.key?("replication")
        check_database(options["database"] || options["user"].to_s)
      end

      #: () -> void
      def negotiate
        @server.write([8, TLS].pack("NN"))
        (read(@server, 1) == "S") ? start_tls : check_tls_is_optional
      end

      # The app's side has no TLS, so it cannot bind its password to the channel.
      #
      #: () -> void
      def authenticate
        letter, body = message(@server)
        sasl = letter == "R" && body.unpack1("N") == SASL
        @client.write(packed(letter, sasl ? body.sub("SCRAM-SHA-256-PLUS\0", "") : body))
        authenticate if letter == "v"
      end

      # The steps of an extended query are sent together. No answer is due before Sync or Flush.
      #
      #: () -> void
      def pass_request
        out = +"".b
        loop do
          letter, body = message(@client)
          check_sql(body.unpack1("Z*").to_s) if letter == "Q"
          check_sql(body.unpack("Z*Z*").last.to_s) if letter == "P"
          out << packed(letter, body)
          break if out.bytesize > 1 << 16 || !"PBDEC".include?(letter)
        end
        @server.write(out)
      end

      #: (String) -> void
      def send_error(text) = @client.write(packed("E", "SFATAL\0VFATAL\0C42501\0M#{text}\0\0".b))

      #: (RelayConnection::_Stream) -> [String, String]
      def message(side)
        head = read(side, 5)
        [head[0].to_s, read(side, head.unpack1("xN").to_i - 4)]
      end

      #: (String, String) -> String
      def packed(letter, body) = [letter, body.bytesize + 4, body].pack("aNa*")
    end
  end
end
