# frozen_string_literal: true

module Paceline
  module Stores
    # Finds what in PostgreSQL's SQL reaches beyond the database that it is sent to.
    class PostgresqlReach
      # Texts, quoted names and comments.
      PIECES = %r{
        (?<![\w$])[eE]'(?:[^'\\]++|\\.|'')*+' | '[^']*+' | "[^"]*+" | --[^\n]* | /\*.*?\*/ |
        (?<![\w$])\$((?:[a-zA-Z_]\w*)?)\$.*?\$\1\$
      }mxn
      MENTION = /database|dblink|alter|create|drop|owned|copy|grant|revoke|lo_export|pg_file_|_backend|_slot/in

      # The texts in these statements are code.
      CODE = /(?:\A|;)\s*(?:DO|CREATE\s+(?:OR\s+REPLACE\s+)?(?:FUNCTION|PROCEDURE))\b/in
      DATABASE = /\b(?:CREATE|ALTER|DROP|ON)\s+DATABASE\s+(?:IF\s+EXISTS\s+)?("[^"]*"|[^\s;,]*)(\s*,)?/in

      # Accounts, files and links are the whole server's.
      SERVER = /
        (?:\A|[;'$]|\b(?:BEGIN|THEN|ELSE|LOOP)\b)\s*\K(?:
          (?:CREATE|ALTER|DROP)\s+(?:SYSTEM|ROLE|USER|GROUP|TABLESPACE|SUBSCRIPTION)\b | (?:DROP|REASSIGN)\s+OWNED\b |
          (?:GRANT|REVOKE)\b(?![^;]*\bON\b) | COPY\b(?=[^;]*\b(?:PROGRAM\s*|TO\s*)')
        ) |
        \bEXTENSION\s+(?:IF\s+NOT\s+EXISTS\s+)?"?dblink\b |
        \b(?:dblink\w*|lo_export|pg_file_\w+|pg_terminate_backend|pg_\w+_replication_slot)(?="?\s*\()
      /ixn

      # @rbs @prefix: String

      # The names of the copies start with `prefix`.
      #
      #: (String) -> void
      def initialize(prefix)
        @prefix = prefix
      end

      # The first such thing, in words. Most statements fail the first test, which is quick.
      #
      #: (String) -> String?
      def find(sql)
        bytes = sql.b
        return unless bytes.match?(MENTION)

        code = without(bytes, texts: true)
        code = without(bytes, texts: false) if code.match?(CODE)
        other_database(code) || code[SERVER]&.then { |words| "`#{words}`" }
      end

      private

      #: (String, texts: bool) -> String
      def without(sql, texts:)
        sql.gsub(PIECES) do |piece|
          next " " if piece.start_with?("--", "/*")

          (texts && !piece.start_with?('"')) ? "''" : piece
        end
      end

      #: (String) -> String?
      def other_database(code)
        found = code.scan(DATABASE).map { |match| Array(match).join.delete('"') }
        name = found.find { |text| !text.start_with?(@prefix) || text.end_with?(",") }
        "the database `#{name}`" if name
      end
    end
  end
end
