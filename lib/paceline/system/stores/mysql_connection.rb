# frozen_string_literal: true

require_relative "mysql_filter"

module Paceline
  module Stores
    # A relayed connection in MySQL's protocol. Each packet has a length and a sequence
    # number. A command has the number 0.
    class MysqlConnection < RelayConnection
      LONGEST = 0xffffff

      # Capabilities.
      WITH_DATABASE = 1 << 3
      PROTOCOL_41 = 1 << 9
      TLS = 1 << 11
      LONG_PASSWORD = 1 << 21

      # With compression, zstd or query attributes, the relay could not read the SQL.
      HIDDEN = TLS | 1 << 5 | 1 << 26 | 1 << 27

      # Commands.
      INIT_DB = 0x02
      CHANGE_USER = 0x11
      WITH_SQL = [0x03, 0x16].freeze #: Array[Integer]

      # Quit, field list, statistics, ping, those on prepared statements, and reset.
      HARMLESS = [0x01, 0x04, 0x09, 0x0e, *0x17..0x1c, 0x1f, 0xfa].freeze #: Array[Integer]

      # @rbs @number: Integer
      # @rbs @uploading: bool

      private

      # The request for TLS uses up a sequence number. So the server's numbers are one ahead
      # of the app's until it is signed in.
      #
      #: () -> void
      def sign_in
        @number = -1
        connect
        offered = pass_greeting
        @number, answer = packet(@client)
        check_answer(answer)
        flags = answer.unpack1("V").to_i & ~HIDDEN
        ahead = (tls? && offered.anybits?(TLS)) ? 1 : 0
        answer[0, 4] = [flags | TLS * ahead].pack("V")
        ahead.zero? ? check_tls_is_optional : request_tls(answer)
        @server.write(packed(1 + ahead, answer))
        authenticate(ahead)
      end

      # Passes the server's greeting on, and returns the capabilities that it offered.
      #
      #: () -> Integer
      def pass_greeting
        _, greeting = packet(@server)
        return 0 if greeting.getbyte(0) == 0xff

        at = greeting.index("\0", 1).to_i + 14
        low, high = greeting.unpack("@#{at}vx3v").map(&:to_i)
        offered = low.to_i | high.to_i << 16
        greeting[at, 2] = [offered & ~HIDDEN].pack("v")
        greeting[at + 5, 2] = [(offered & ~HIDDEN) >> 16].pack("v")
        offered
      ensure
        @client.write(packed(0, greeting)) if greeting
      end

      # The name of the database comes after the user's name and the password's hash.
      #
      #: (String) -> void
      def check_answer(answer)
        flags = answer.unpack1("V").to_i
        if flags.anybits?(TLS) || flags.nobits?(PROTOCOL_41)
          raise "the client asks for TLS, which only the relay does, or is too old"
        end
        return unless flags.anybits?(WITH_DATABASE)

        at = answer.index("\0", 32).to_i + 1
        size = answer.getbyte(at).to_i
        long = size == 0xfc && flags.anybits?(LONG_PASSWORD)
        size = answer.unpack1("@#{at + 1}v").to_i + 2 if long
        name = answer.byteslice(at + 1 + size..).to_s.unpack1("Z*").to_s
        check_database(name) unless name.empty?
      end

      #: (String) -> void
      def request_tls(answer)
        @server.write(packed(1, answer[0, 32].to_s))
        start_tls
      end

      # It ends with an OK or an error. After a fast sign-in, the server speaks twice in a row.
      #
      #: (Integer) -> void
      def authenticate(ahead)
        loop do
          number, body = packet(@server)
          @client.write(packed(number - ahead, body))
          break if [0x00, 0xff].include?(body.getbyte(0).to_i)
          next if body == "\x01\x03"

          @number, body = packet(@client)
          @server.write(packed(@number + ahead, body))
        end
      end

      # A long command has several packets. The numbers of an uploaded file's packets wrap around.
      #
      #: () -> void
      def pass_request
        packets = [packet(@client)]
        packets << packet(@client) while packets.fetch(-1).last.bytesize == LONGEST
        command = packets.fetch(0).first.zero? && !@uploading
        @number = packets.fetch(-1).first
        body = packets.map(&:last).join
        @uploading = !command && !body.empty?
        check_command(body) if command
        @server.write(packets.map { |number, part| packed(number, part) }.join)
      end

      #: (String) -> void
      def check_command(body)
        case (code = body.getbyte(0))
        when *WITH_SQL then check_sql(body.byteslice(1..).to_s)
        when INIT_DB then check_database(body.byteslice(1..).to_s)
        when CHANGE_USER then refuse("a change of user")
        else refuse("the command number #{code}") unless HARMLESS.include?(code.to_i)
        end
      end

      # 1044 is "access denied to database".
      #
      #: (String) -> void
      def send_error(text)
        body = [0xff, 1044, "#42000#{text}"].pack("Cva*")
        @client.write(packed(@number + 1, body))
      end

      #: (RelayConnection::_Stream) -> [Integer, String]
      def packet(side)
        head = read(side, 4).unpack1("V").to_i
        [head >> 24, read(side, head & LONGEST)]
      end

      #: (Integer, String) -> String
      def packed(number, body) = [body.bytesize | (number & 0xff) << 24, body].pack("Va*")
    end
  end
end
