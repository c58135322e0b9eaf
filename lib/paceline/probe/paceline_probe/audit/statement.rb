# frozen_string_literal: true

module PacelineProbe
  module Audit
    # A query's text with a mark in place of each value, so that a check can parse
    # it without mistaking a value for SQL.
    class Statement
      MARK = /\x01\d+\x01/
      NAME = /"[^"]+"|`[^`]+`|\w+/
      VALUE = /-?#{MARK}/
      COLUMN = /(?:(#{NAME})\.)?(#{NAME})/
      COMPARISON = /(?:[<>]?=|[<>]) ?#{VALUE}/
      LIST = /IN ?\[#{VALUE}(?:, ?#{VALUE})*\]/i
      TEST = /#{COMPARISON}|#{LIST}|BETWEEN #{VALUE} AND #{VALUE}|IS NULL/i
      END_OF_TEST = /\]|\z|(?:AND|GROUP|HAVING|ORDER|LIMIT|OFFSET|FOR)\b/i
      CONDITION = /\b(?:WHERE|AND)[ \[]+#{COLUMN} ?(#{TEST})(?= ?#{END_OF_TEST})/i
      ORDER = /ORDER BY #{COLUMN}(?: ASC| DESC)?(?:,[^()]*)?/i
      TOP = /\ASELECT (?!DISTINCT)[^()]* FROM #{NAME} #{ORDER} LIMIT /i
      TOKENS = {
        mysql: /#{Fingerprint::MYSQL}|\?/, sqlite: /#{Fingerprint::STANDARD}|\?/
      }.freeze #: Hash[Symbol, Regexp]

      ENGINES = {
        "SQLite" => :sqlite, "PostgreSQL" => :postgresql, "PostGIS" => :postgresql
      }.freeze #: Hash[String, Symbol]

      attr_reader :text #: String

      # @rbs @values: Array[untyped]

      # The SQL of a query, with its values.
      #
      #: (Query) -> Statement
      def self.of(query)
        sql, binds = query.identity
        new(sql, binds.to_a, engine_of(query) || :other)
      end

      #: (Query) -> Symbol?
      def self.engine_of(query)
        query.mysql? ? :mysql : ENGINES[query.payload[:connection]&.adapter_name]
      end

      # `binds` stand for ? or $1. In PostgreSQL, a ? is an operator.
      #
      #: (String, Array[untyped], Symbol) -> void
      def initialize(sql, binds, engine)
        @values = []
        waiting = binds.dup
        marked = sql.scrub.gsub(TOKENS.fetch(engine, Fingerprint::STANDARD)) do |token|
          found = Regexp.last_match #: untyped
          next found[:name] || " " if found[:name] || found[:note]

          @values << case token
          when "?" then [waiting.shift]
          when /\A\$\d/ then [binds[token.delete("$").to_i - 1]]
          else token
          end
          "\x01#{@values.size - 1}\x01"
        end
        @text = marked.gsub(/\s+/, " ").strip
      end

      # Puts the values back into some of the text. The block quotes one that was bound.
      #
      #: (String) { (untyped) -> String } -> String
      def fill(part)
        part.gsub(MARK) do |mark|
          value = @values.fetch(mark.delete("\x01").to_i)
          value.is_a?(Array) ? yield(value.first) : value
        end
      end

      # The table, column and test of each comparison with a value that every row must pass.
      #
      #: () -> Array[Array[String]]
      def conditions
        certain.scan(CONDITION).map do |found|
          table, column, test = found #: untyped
          [bare(table || only_table), bare(column), test.to_s.tr("[]", "()")]
        end
      end

      # The table and the column, if it takes the first rows of a whole table by some order.
      #
      #: () -> Array[String]?
      def top
        found = TOP.match(text)
        [bare(found[1] || only_table), bare(found[2])] if found
      end

      private

      # The text without what is negated or one of several choices.
      # Round brackets become square ones, from the inside out.
      #
      #: () -> String
      def certain
        rest = text.dup
        nil while rest.gsub!(/(\b(?:NOT|FILTER|NOT IN|NOT EXISTS) ?)?\(([^()]*)\)/i) do
          negated, inner = Regexp.last_match.to_a.drop(1)
          (negated || inner.to_s.match?(/\b(?:OR|CASE)\b/i)) ? "_" : "[#{inner}]"
        end
        rest.match?(/\b(?:OR|CASE|UNION)\b/i) ? "" : rest
      end

      #: () -> String?
      def only_table
        text[/\bFROM (#{NAME})/io, 1] if text.scan(/\b(?:FROM|JOIN)\b/i).size == 1
      end

      #: (String?) -> String
      def bare(name)
        name.to_s.delete('"`')
      end
    end
  end
end
