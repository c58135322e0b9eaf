# frozen_string_literal: true

module Paceline
  module Stores
    # Finds what in MySQL's SQL reaches beyond the copies. One connection reaches every
    # database on its server, by naming it.
    class MysqlReach
      # Texts, quoted names and comments. What a comment with `!` holds is code.
      PIECES = %r{
        '(?:[^'\\]++|\\.)*+' | "(?:[^"\\]++|\\.)*+" | `[^`]*+` | /\*M?!\d* | /\*.*?\*/ | \*/ | (?:--\s|\#)[^\n]*
      }mxn
      NAME = /`[^`]+`|"[^"]+"|[\w$\x80-\xff]+/n
      BEFORE_TABLE = /FROM|JOIN|INTO|INSERT|REPLACE|UPDATE|IGNORE|TABLE|TRUNCATE|EXISTS|VIEW|REFERENCES|CALL|TO|
        TRIGGER|PROCEDURE|FUNCTION|EVENT|SEQUENCE/ixn
      QUALIFIED = /(?:\b(?<!KEY\s)(#{BEFORE_TABLE})\b[\s(]*)?(?<![\w$\x80-\xff])((?>#{NAME}))\s*\.\s*(#{NAME})/n
      WHOLE = /
        (?:(?:\A|;)\s*USE\b|\b(?:CREATE|REPLACE|ALTER|DROP)\s+(?:DATABASE|SCHEMA)\b(?:\s+IF\s+(?:NOT\s+)?EXISTS\b)?)
        \s*(?!(?:DEFAULT|CHARACTER|CHARSET|COLLATE)\b)(#{NAME})
      /ixn

      # The text of such a statement is known only to the server.
      DYNAMIC = /\bPREPARE(?=\s+#{NAME}\s+FROM\b)|\bEXECUTE\s+IMMEDIATE\b/in
      LINKED = /\bENGINE\s*=?\s*`?(?:FEDERATED|CONNECT|SPIDER)\b/in

      # Accounts, files, replication and global variables are the whole server's.
      SERVER = /
        (?:\A|;)\s*\K(?:
          GRANT|REVOKE|SHUTDOWN|(?:UN)?INSTALL|PURGE|RESET|CHANGE|SET\s+(?:PASSWORD|DEFAULT\s+ROLE)|
          (?:START|STOP)\s+(?:SLAVE|REPLICA|ALL)|(?:CREATE|ALTER|DROP|RENAME)\s+(?:OR\s+REPLACE\s+)?(?:USER|ROLE|SERVER)|
          SET\b(?:[^;]*,)?\s*(?:@@)?(?:GLOBAL|PERSIST\w*)
        )\b | \bINTO\s+(?:OUT|DUMP)FILE\b | \b(?:INTO|UPDATE|DELETE\s+FROM|TABLE|TRUNCATE)\s+`?mysql`?(?=\s*\.) |
        #{DYNAMIC} | #{LINKED}
      /ixn

      # @rbs @prefix: String
      # @rbs @others: Hash[String, Array[String]]
      # @rbs @mention: Regexp

      # The names of the copies start with `prefix`. `others` are the other databases, with their tables and routines.
      #
      #: (String, Hash[String, Array[String]]) -> void
      def initialize(prefix, others)
        @prefix = prefix
        @others = others.to_h { |name, parts| [plain(name), parts.map { |part| plain(part) }] }
        names = @others.keys.map { |name| name.bytes.map { |byte| format("\\x%02x", byte) }.join }
        @mention = Regexp.new(["(?!)", *names].join("|"), Regexp::IGNORECASE | Regexp::NOENCODING)
      end

      # The first such thing, in words.
      #
      #: (String) -> String?
      def find(sql)
        code = code(sql)
        name = whole(code) || qualifier(code)
        name ? "the database `#{name}`" : code[SERVER]&.then { |words| "`#{words}`" }
      end

      # The first other database that a schema's dump names. A routine may build its SQL from texts.
      #
      #: (String) -> String?
      def database_in(dump)
        code = code(dump)
        name = whole(code) || qualifier(code.match?(DYNAMIC) ? dump.b : code)
        name&.force_encoding(Encoding::UTF_8)
      end

      # Whether a dump has a table that stands for one elsewhere.
      #
      #: (String) -> bool
      def linked?(dump) = code(dump).match?(LINKED)

      private

      # In double quotes there may be a name or a text.
      #
      #: (String) -> String
      def code(sql)
        sql.b.gsub(PIECES) do |piece|
          next piece if piece.match?(/\A(`|"[^\s.;]*"\z)/n)

          piece.start_with?("'", '"') ? "''" : " "
        end
      end

      #: (String) -> String?
      def whole(code) = code.scan(WHOLE).flatten.map { |name| plain(name) }.find { |name| !name.start_with?(@prefix) }

      # A table may have the name of a database, and then `shop.id` is its column.
      #
      #: (String) -> String?
      def qualifier(code)
        return unless code.match?(@mention)

        code.scan(QUALIFIED) do |match|
          keyword, name, part = match
          parts = @others[plain(name.to_s)]
          return plain(name.to_s) if parts && (keyword || parts.include?(plain(part.to_s)))
        end
        nil
      end

      #: (String) -> String
      def plain(name) = name.b.delete('`"').downcase
    end
  end
end
