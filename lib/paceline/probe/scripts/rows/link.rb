# frozen_string_literal: true

module PacelineProbe
  module Rows
    # A column's reference to a parent. Copy 7 of a row refers to copy 7 of its parent. If the
    # parent has fewer copies, they are taken in turn, beginning with the original.
    class Link
      # A parent's table and its column. `type` is its name in a polymorphic reference.
      Parent = Struct.new(
        :table, #: Table
        :column, #: String
        :type #: String?
      )

      attr_reader :parents #: Array[Parent]

      # Set if it is polymorphic.
      attr_reader :type_column #: String?

      # @rbs @table: Table
      # @rbs @kind: Symbol

      #: (Table, String, Array[Parent], String?) -> void
      def initialize(table, column, parents, type_column)
        @table = table
        @kind = table.kind(column)
        @parents = parents
        @type_column = type_column
      end

      #: (String, String, Engine) -> String
      def copied(value, copy, dialect)
        cases = parents.select { |parent| parent.table.grows? }.map do |parent|
          own = "(#{copy} % #{parent.table.factor})"
          "WHEN #{applies(parent)} AND #{own} > 0 THEN #{follow(parent, value, own, dialect)}"
        end
        cases.empty? ? value : "CASE #{cases.join(" ")} ELSE #{value} END"
      end

      # True if each copy of a row has a parent of its own.
      #
      #: () -> bool
      def distinct?
        parents.any? && distinct_parents.size == parents.size
      end

      # Leaves out the types whose copies would have to share a parent, if any others remain.
      #
      #: () -> bool
      def narrow
        return false if type_column.nil? || distinct_parents.empty?

        @parents = distinct_parents
        true
      end

      # SQL for the rows that refer to one of its parents.
      #
      #: () -> String
      def condition
        "(#{parents.map { |parent| applies(parent) }.join(" OR ")})"
      end

      # Whether following it leads to that column.
      #
      #: (Table, String) -> bool
      def reaches?(table, column)
        parents.any? do |parent|
          next true if parent.table.equal?(table) && parent.column == column

          parent.table.links[parent.column]&.reaches?(table, column)
        end
      end

      private

      #: () -> Array[Parent]
      def distinct_parents
        parents.select do |parent|
          parent.table.factor >= @table.factor && parent.table.distinct?(parent.column)
        end
      end

      #: (Parent) -> String
      def applies(parent)
        column = type_column
        return "1 = 1" unless column

        "#{@table.column_sql(column)} = #{@table.engine.connection.quote(parent.type)}"
      end

      # A polymorphic reference is often text, so that it can hold numbers and UUIDs.
      #
      #: (Parent, String, String, Engine) -> String
      def follow(parent, value, copy, dialect)
        kind = parent.table.kind(parent.column)
        return parent.table.copied(parent.column, value, copy, dialect) if kind == @kind

        found = parent.table.copied(parent.column, dialect.cast(value, kind), copy, dialect)
        dialect.cast(found, @kind)
      end
    end
  end
end
