# frozen_string_literal: true

module PacelineProbe
  # A statement without its values and comments, so that statements of one shape
  # read alike, and so that nobody's data leaves the app with them.
  module Fingerprint
    COMMENT = %r{/\*.*?(?:\*/|\z)|--[^\n]*}m
    NUMBER = /(?<![[:word:]$])(?:0x\h++|\$?\d++(?:\.\d*+)?(?:e[-+]?\d++)?)|\b(?:true|false)\b/i
    PLAIN = /'(?:[^']++|'')*+'?/
    ESCAPED = /'(?:[^'\\]++|''|\\.?)*+'?/m
    DOLLARS = /(?<![[:word:]$])\$(?<tag>[[:alpha:]_]\w*|)\$.*?(?:\$\k<tag>\$|\z)/m

    # In MySQL a backslash escapes, and double quotes hold text. Elsewhere they hold a name.
    STANDARD = /
      (?<name>"[^"]*+"|`[^`]*+`) | (?<note>#{COMMENT}) |
      \b[eE]#{ESCAPED} | (?:\b[xXbB])?#{PLAIN} | #{DOLLARS} | #{NUMBER}
    /x
    MYSQL = /
      (?<name>`[^`]*+`) | (?<note>#{COMMENT}|\#[^\n]*) |
      (?:\b[xXbB])?#{ESCAPED} | "(?:[^"\\]++|""|\\.?)*+"? | #{NUMBER}
    /mx

    # SQLite also takes double quotes for text, so a lone name where a value belongs may be one.
    QUOTED_TEXT = /
      (?<=[=<>]|[=<>]\ |LIKE\ )(?:"[^"]*+")++(?!\.) |
      (?<=\bIN\ \()"[^"]*+"(?:,\ ?"[^"]*+")*+(?=\))
    /ix

    LIST = /\( ?(?:\?|NULL|DEFAULT)(?: ?, ?(?:\?|NULL|DEFAULT))*+ ?\)/i

    # Prepared statements repeat, but others may not, so the cache has a limit.
    KNOWN = {false => {}, true => {}} #: Hash[bool, Hash[String, String]]
    MOST_KNOWN = 2000

    #: (String, ?bool) -> String
    def self.of(sql, mysql = false)
      known = KNOWN.fetch(mysql)
      known.clear if known.size >= MOST_KNOWN
      known[sql] ||= shorten(blank(sql, mysql)).freeze
    end

    #: (String, bool) -> String
    def self.blank(sql, mysql)
      sql.dup.force_encoding("UTF-8").scrub("?").gsub(mysql ? MYSQL : STANDARD) do
        token = Regexp.last_match #: untyped
        token[:name] || (token[:note] ? " " : "?")
      end
    end

    # Lists of any length read alike.
    #
    #: (String) -> String
    def self.shorten(text)
      masked = text.gsub(/\s+/, " ").strip.gsub(QUOTED_TEXT, "?").gsub(/(?<=[(, ])-\?/, "?")
      masked.gsub(LIST, "(?)").gsub(/\(\?\)(?: ?, ?\(\?\))++/, "(?)")
    end
  end
end
