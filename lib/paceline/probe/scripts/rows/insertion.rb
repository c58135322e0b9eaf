# frozen_string_literal: true

module PacelineProbe
  module Rows
    # The statements that give one table its new rows, and keep its counter caches right.
    class Insertion
      attr_reader :table #: Table

      # For each counter cache that changes, the factor of the rows that it counts.
      #
      # @rbs @counted: Hash[String, Integer]

      #: (Table) -> void
      def initialize(table)
        @table = table
        factors = table.counters.map { |column, child| [column, factor_of(child)] }
        @counted = factors.reject { |_, factor| factor == table.factor }.to_h
      end

      #: () -> bool
      def needed?
        table.grows? || @counted.any?
      end

      #: () -> void
      def run
        @counted.each do |column, factor|
          name = quoted(column)
          table.execute("UPDATE #{table.quoted} SET #{name} = #{name} * #{first_share(factor)}")
        end
        insert if table.grows?
      end

      private

      #: (Table) -> Integer
      def factor_of(child)
        only = child.only
        left_out = only&.parents&.none? { |parent| parent.table.equal?(table) }
        left_out ? 1 : child.factor
      end

      # The rows of each copy lie together and in order, as if they had been added over time.
      #
      #: () -> void
      def insert
        columns = table.columns.keys
        order = ["c.n", *table.primary_key.map { |column| table.column_sql(column) }]
        table.execute(<<-SQL)
          INSERT INTO #{table.quoted} (#{columns.map { |column| quoted(column) }.join(", ")})
          #{table.engine.overriding} SELECT #{columns.map { |column| value(column) }.join(", ")}
          FROM #{Engine::COPIES} c CROSS JOIN #{table.quoted} t
          WHERE c.n < #{table.factor} AND #{table.filter} ORDER BY #{order.join(", ")}
        SQL
      end

      # The copies of the children are dealt out to the copies of their parent. A counter is scaled
      # and not counted again, so that one which counts only some children stays right too.
      #
      #: (String) -> String
      def value(column)
        own = table.column_sql(column)
        factor = @counted[column]
        return table.copied(column, own, "c.n") unless factor

        each, extra = factor.divmod(table.factor)
        "#{own} / #{first_share(factor)} * (#{each} + CASE WHEN c.n < #{extra} THEN 1 ELSE 0 END)"
      end

      # How many copies of each child the original parent has.
      #
      #: (Integer) -> Integer
      def first_share(factor)
        factor.fdiv(table.factor).ceil
      end

      #: (String) -> String
      def quoted(column)
        table.engine.connection.quote_column_name(column)
      end
    end
  end
end
