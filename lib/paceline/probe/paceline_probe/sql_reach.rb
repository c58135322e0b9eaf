# frozen_string_literal: true

module PacelineProbe
  # Finds where MySQL's SQL names one of some databases. One connection reaches
  # every database on its server that way. Paceline uses this too, on dumps.
  class SqlReach
    TEXT = /'(?:[^'\\]++|\\.)*+'/mn

    # @rbs @mention: Regexp
    # @rbs @reach: Regexp

    #: (Array[String]) -> void
    def initialize(names)
      any = names.empty? ? "(?!)" : names.map { |name| name.bytes.map { |byte| format("\\x%02x", byte) }.join }.join("|")
      name = "[`\"]?(#{any})[`\"]?"
      table = "(?:FROM|JOIN|INTO|INSERT|REPLACE|UPDATE|IGNORE|TABLE|TRUNCATE|EXISTS|VIEW|REFERENCES|CALL|TO)"
      whole = "(?:USE|(?:DATABASE|SCHEMA)(?:\\s+IF\\s+(?:NOT\\s+)?EXISTS)?)"
      flags = Regexp::IGNORECASE | Regexp::NOENCODING
      @mention = Regexp.new(any, flags)
      @reach = Regexp.new("\\b#{table}[\\s(]+#{name}\\s*\\.|\\b#{whole}\\s+#{name}(?![\\w$-])", flags)
    end

    # The first such name. Most statements fail the first test, which is quick.
    #
    #: (String) -> String?
    def find(sql)
      bytes = sql.b
      return unless bytes =~ @mention

      bytes.gsub(TEXT, "''").match(@reach)&.captures&.compact&.first&.force_encoding("UTF-8")
    end
  end
end
