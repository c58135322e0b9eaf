# frozen_string_literal: true

module Paceline
  module Stores
    # Finds PostgreSQL statements that would affect more than the copies.
    class PostgresqlFilter
      # Strings, quoted names and comments.
      PIECES = %r{
        (?<![\w$])[eE]'(?:[^'\\]++|\\.|'')*+' | '[^']*+' | "[^"]*+" | --[^\n]* | /\*.*?\*/ |
        (?<![\w$])\$((?:[a-zA-Z_]\w*)?)\$.*?\$\1\$
      }mxn
      MENTION = /
        database|dblink|alter|create|drop|owned|copy|grant|revoke|lo_export|pg_file_|_backend|_slot
      /ixn

      # The strings in these statements are code.
      CODE = /(?:\A|;)\s*(?:DO|CREATE\s+(?:OR\s+REPLACE\s+)?(?:FUNCTION|PROCEDURE))\b/in
      DATABASE = /
        \b(?:CREATE|ALTER|DROP|ON)\s+DATABASE\s+(?:IF\s+EXISTS\s+)?("[^"]*"|[^\s;,]*)(\s*,)?
      /ixn

      # Accounts, files and links belong to the whole server.
      SERVER = /
        (?:\A|[;'$]|\b(?:BEGIN|THEN|ELSE|LOOP)\b)\s*\K(?:
          (?:CREATE|ALTER|DROP)\s+(?:SYSTEM|ROLE|USER|GROUP|TABLESPACE|SUBSCRIPTION)\b |
          (?:DROP|REASSIGN)\s+OWNED\b |
          (?:GRANT|REVOKE)\b(?![^;]*\bON\b) | COPY\b(?=[^;]*\b(?:PROGRAM\s*|TO\s*)')
        ) |
        \bEXTENSION\s+(?:IF\s+NOT\s+EXISTS\s+)?"?dblink\b |
        \b(?:dblink\w*|lo_export|pg_file_\w+|pg_terminate_backend|pg_\w+_replication_slot)
        (?="?\s*\()
      /ixn

      # @rbs @prefix: String

      # The names of the copies start with `prefix`.
      #
      #: (String) -> void
      def initialize(prefix)
        @prefix = prefix
      end

      # Describes the first forbidden thing in the SQL. The quick first check clears most SQL.
      #
      #: (String) -> String?
      def find(sql)
        bytes = sql.b
        return unless bytes.match?(MENTION)

        code = strip(bytes, strings: true)
        code = strip(bytes, strings: false) if code.match?(CODE)
        words = code[SERVER]
        other_database(code) || ("`#{words}`" if words)
      end

      private

      # Removes the comments. With `strings`, it also empties the strings.
      #
      #: (String, strings: bool) -> String
      def strip(sql, strings:)
        sql.gsub(PIECES) do |piece|
          next " " if piece.start_with?("--", "/*")

          (strings && !piece.start_with?('"')) ? "''" : piece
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
