# frozen_string_literal: true

module Paceline
  module Stores
    # Finds MySQL statements that would affect more than the copies. A statement can
    # reach any database on the server by naming it.
    class MysqlFilter
      # Strings, quoted names and comments. The inside of a comment with `!` is code.
      PIECES = %r{
        '(?:[^'\\]++|\\.)*+' | "(?:[^"\\]++|\\.)*+" | `[^`]*+` |
        /\*M?!\d* | /\*.*?\*/ | \*/ | (?:--\s|\#)[^\n]*
      }mxn
      NAME = /`[^`]+`|"[^"]+"|[\w$\x80-\xff]+/n
      BEFORE_TABLE = /
        FROM|JOIN|INTO|INSERT|REPLACE|UPDATE|IGNORE|TABLE|TRUNCATE|EXISTS|VIEW|REFERENCES|CALL|TO|
        TRIGGER|PROCEDURE|FUNCTION|EVENT|SEQUENCE
      /ixn
      QUALIFIED = /
        (?:\b(?<!KEY\s)(#{BEFORE_TABLE})\b[\s(]*)?
        (?<![\w$\x80-\xff])((?>#{NAME}))\s*\.\s*(#{NAME})
      /xn
      DATABASE_STATEMENT = /
        (?:(?:\A|;)\s*USE\b|
          \b(?:CREATE|REPLACE|ALTER|DROP)\s+(?:DATABASE|SCHEMA)\b(?:\s+IF\s+(?:NOT\s+)?EXISTS\b)?)
        \s*(?!(?:DEFAULT|CHARACTER|CHARSET|COLLATE)\b)(#{NAME})
      /ixn

      # The text of such a statement is known only to the server.
      DYNAMIC = /\bPREPARE(?=\s+#{NAME}\s+FROM\b)|\bEXECUTE\s+IMMEDIATE\b/in
      LINKED = /\bENGINE\s*=?\s*`?(?:FEDERATED|CONNECT|SPIDER)\b/in

      # Accounts, files, replication and global variables belong to the whole server.
      SERVER = /
        (?:\A|;)\s*\K(?:
          GRANT|REVOKE|SHUTDOWN|(?:UN)?INSTALL|PURGE|RESET|CHANGE|SET\s+(?:PASSWORD|DEFAULT\s+ROLE)|
          (?:START|STOP)\s+(?:SLAVE|REPLICA|ALL)|
          (?:CREATE|ALTER|DROP|RENAME)\s+(?:OR\s+REPLACE\s+)?(?:USER|ROLE|SERVER)|
          SET\b(?:[^;]*,)?\s*(?:@@)?(?:GLOBAL|PERSIST\w*)
        )\b | \bINTO\s+(?:OUT|DUMP)FILE\b |
        \b(?:INTO|UPDATE|DELETE\s+FROM|TABLE|TRUNCATE)\s+`?mysql`?(?=\s*\.) |
        #{DYNAMIC} | #{LINKED}
      /ixn

      # @rbs @prefix: String
      # @rbs @others: Hash[String, Array[String]]
      # @rbs @mention: Regexp

      # The names of the copies start with `prefix`. `others` are the other databases,
      # with their tables and routines.
      #
      #: (String, Hash[String, Array[String]]) -> void
      def initialize(prefix, others)
        @prefix = prefix
        @others = others.to_h do |name, parts|
          [normalize(name), parts.map { |part| normalize(part) }]
        end
        names = @others.keys.map { |name| name.bytes.map { |byte| format("\\x%02x", byte) }.join }
        @mention = Regexp.new(["(?!)", *names].join("|"), Regexp::IGNORECASE | Regexp::NOENCODING)
      end

      # Describes the first forbidden thing in the SQL.
      #
      #: (String) -> String?
      def find(sql)
        code = code(sql)
        name = database_statement(code) || qualifier(code)
        return "the database `#{name}`" if name

        words = code[SERVER]
        "`#{words}`" if words
      end

      # The first other database that a dump names. A routine may build its SQL from strings.
      #
      #: (String) -> String?
      def database_in(dump)
        code = code(dump)
        name = database_statement(code) || qualifier(code.match?(DYNAMIC) ? dump.b : code)
        Utf8.from(name) if name
      end

      # Whether a dump has a table that stands for one elsewhere.
      #
      #: (String) -> bool
      def linked?(dump) = code(dump).match?(LINKED)

      private

      # The SQL without comments and strings. Double quotes may hold a name or a string.
      #
      #: (String) -> String
      def code(sql)
        sql.b.gsub(PIECES) do |piece|
          next piece if piece.match?(/\A(`|"[^\s.;]*"\z)/n)

          piece.start_with?("'", '"') ? "''" : " "
        end
      end

      #: (String) -> String?
      def database_statement(code)
        names = code.scan(DATABASE_STATEMENT).flatten.map { |name| normalize(name) }
        names.find { |name| !name.start_with?(@prefix) }
      end

      # A table may have the name of a database, and then `shop.id` is its column.
      #
      #: (String) -> String?
      def qualifier(code)
        return unless code.match?(@mention)

        code.scan(QUALIFIED) do |match|
          keyword, name, part = match
          database = normalize(name.to_s)
          parts = @others[database]
          return database if parts && (keyword || parts.include?(normalize(part.to_s)))
        end
        nil
      end

      #: (String) -> String
      def normalize(name) = name.b.delete('`"').downcase
    end
  end
end
