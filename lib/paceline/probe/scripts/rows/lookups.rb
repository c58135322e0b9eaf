# frozen_string_literal: true

module PacelineProbe
  module Rows
    # Finds the tables that do not grow with an app's use, such as statuses, roles and countries.
    # A table that is kept by mistake hides a slow page, so every sign must agree.
    class Lookups
      MOST_ROWS = 300
      CHANGED_AT = /\Aupdated_(at|on)\z/
      ACCOUNT = /email|password|\A(login|username)\z/
      SETTINGS = /(\A|_)settings\z/

      # @rbs @tables: Array[Table]
      # @rbs @named: Array[String]

      # The tables' links must be known. Those that the user has `named` are never kept.
      #
      #: (Array[Table], Array[String]) -> void
      def initialize(tables, named)
        @tables = tables.select { |table| table.count > 0 }
        @named = named
      end

      #: () -> Array[Table]
      def find
        unnamed = all.reject { |table| @named.include?(table.name) }
        standing_alone(unnamed, @tables.select(&:grows?))
      end

      private

      # A lack of dates means something only beside tables that have them.
      #
      #: () -> Array[Table]
      def all
        dated = @tables.select { |table| dated?(table) }
        return [] if dated.empty?

        small = standing_alone(@tables.select { |table| plain?(table) }, @tables)
        records = dated | (@tables - small).select { |table| (parents(table) & dated).any? }
        used = small & records.flat_map { |table| parents(table) }
        with_related(used | small.select { |table| table.name.match?(SETTINGS) }, small)
      end

      #: (Table) -> bool
      def plain?(table)
        table.count <= MOST_ROWS && !dated?(table) && table.columns.keys.grep(ACCOUNT).empty?
      end

      #: (Table) -> bool
      def dated?(table)
        table.columns.keys.grep_v(CHANGED_AT).any? do |column|
          table.kind(column) == :date || column.start_with?("created")
        end
      end

      # Leaves out each table that has a row under a parent that is `growing`.
      #
      #: (Array[Table], Array[Table]) -> Array[Table]
      def standing_alone(tables, growing)
        left = tables.reject { |table| refers_to?(table, growing - tables) }
        (left.size == tables.size) ? left : standing_alone(left, growing)
      end

      # Some apps write 0 for no parent.
      #
      #: (Table, Array[Table]) -> bool
      def refers_to?(table, others)
        table.links.any? do |column, link|
          next false if (link.parents.map(&:table) & others).empty?

          filled = (table.kind(column) == :integer) ? "<> 0" : "IS NOT NULL"
          table.select("1", "#{table.column_sql(column)} #{filled}").any?
        end
      end

      # Adds the parents and children of those `found`, such as a join table of two of them.
      #
      #: (Array[Table], Array[Table]) -> Array[Table]
      def with_related(found, small)
        above = found.flat_map { |table| parents(table) } & small
        more = found | above | small.select { |table| (parents(table) & found).any? }
        (more.size == found.size) ? found : with_related(more, small)
      end

      #: (Table) -> Array[Table]
      def parents(table)
        table.links.values.flat_map(&:parents).map(&:table)
      end
    end
  end
end
