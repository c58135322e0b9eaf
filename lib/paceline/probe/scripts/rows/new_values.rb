# frozen_string_literal: true

module PacelineProbe
  module Rows
    # Gives a table's column another value in each copy.
    class NewValues
      # The kinds that it can do this for. Where there is a choice, the first is taken.
      KINDS = [:uuid, :text, :integer, :binary, :date].freeze #: Array[Symbol]
      UUID = /\A\h{8}(-\h{4}){3}-\h{12}\z/

      # A shorter digest is too likely to meet another among millions.
      SHORTEST_DIGEST = 16

      # @rbs @table: Table

      #: (Table) -> void
      def initialize(table)
        @table = table
      end

      # False if the column has no room for that.
      #
      #: (String) -> bool
      def give(column)
        made = change(column)
        @table.changes[column] = made if made
        !made.nil?
      end

      # The copies of a nested set lie beside the original, and not over it.
      #
      #: () -> void
      def shift_nested_set
        return unless %w[lft rgt].all? { |name| @table.columns[name]&.type == :integer }

        low, high = extremes("lft", "rgt")
        %w[lft rgt].each { |name| @table.changes[name] = shifted(low.to_i, high.to_i) }
      end

      private

      #: (String) -> Table::change?
      def change(column)
        case @table.kind(column)
        when :integer then number(column)
        when :uuid then ->(value, copy, sql) { sql.uuid(digest(value, copy, sql)) }
        when :text then text(column)
        when :binary then ->(value, copy, sql) { sql.unhex(digest(sql.hex(value), copy, sql)) }
        when :date then date(column)
        end
      end

      #: (String, String) -> Array[untyped]
      def extremes(lowest, highest)
        @table.select("min(#{@table.column_sql(lowest)}), max(#{@table.column_sql(highest)})")
      end

      #: (String) -> Table::change
      def number(column)
        low, high = extremes(column, column)
        @table.ranges[column] = [low.to_i, high.to_i]
        shifted(low.to_i, high.to_i)
      end

      # A reference to no row, such as 0, stays as it is.
      #
      #: (Integer, Integer) -> Table::change
      def shifted(low, high)
        lambda do |value, copy, sql|
          step = sql.cast((high - low + 1).to_s, :integer)
          "(#{value} + CASE WHEN #{value} BETWEEN #{low} AND #{high} " \
            "THEN #{step} * #{copy} ELSE 0 END)"
        end
      end

      #: (String) -> Table::change
      def date(column)
        first, last = extremes(column, column).map { |value| value&.to_date }
        days = first ? (last - first).to_i + 1 : 1
        ->(value, copy, sql) { sql.days_earlier(value, "#{days} * #{copy}") }
      end

      # A prefix of letters and digits leaves a login, a slug or a mail address valid.
      #
      #: (String) -> Table::change?
      def text(column)
        own = @table.column_sql(column)
        if @table.select(own, "#{own} IS NOT NULL").first.to_s.scrub.match?(UUID)
          return ->(value, copy, sql) { sql.cast(sql.uuid(digest(value, copy, sql)), :text) }
        end

        limit = @table.columns.fetch(column).limit
        longest = @table.select("max(length(#{own}))").first.to_i
        if limit.nil? || longest + "x#{@table.factor - 1}x".size <= limit
          ->(value, copy, sql) { sql.concat("'x'", copy, "'x'", value) }
        elsif limit >= SHORTEST_DIGEST
          ->(value, copy, sql) { "substr(#{digest(value, copy, sql)}, 1, #{limit})" }
        end
      end

      #: (String, String, Engine) -> String
      def digest(value, copy, sql)
        "md5(#{sql.concat(copy, "'x'", value)})"
      end
    end
  end
end
