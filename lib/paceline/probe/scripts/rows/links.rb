# frozen_string_literal: true

module PacelineProbe
  module Rows
    # Finds the references between tables, and the counter caches. For each column, the first
    # source that knows it wins: foreign keys, then associations, then the column's name.
    class Links
      OWN_ROWS = %w[parent_id root_id].freeze #: Array[String]

      # The columns that rows are found by, each set with its table.
      attr_reader :referenced #: Array[[Table, Array[String]]]

      # @rbs @tables: Array[Table]
      # @rbs @by_name: Hash[String, Array[Table]]
      # @rbs @models: Models

      #: (Array[Table], Models) -> void
      def initialize(tables, models)
        @tables = tables
        @by_name = tables.group_by(&:name)
        @models = models
        @referenced = []
      end

      #: () -> void
      def find
        @tables.each { |table| from_foreign_keys(table) }
        @tables.each { |table| from_polymorphic(table) }
        @tables.each { |table| from_belongs_to(table) }
        @tables.each { |table| from_has_many(table) }
        @tables.each { |table| from_join_tables(table) }
        @tables.each { |table| from_names(table) }
        @tables.each { |table| find_counters(table) }
      end

      private

      # A column may be in several keys. The longest decides, so that its columns stay together.
      #
      #: (Table) -> void
      def from_foreign_keys(table)
        keys = table.engine.foreign_keys(table.name).sort_by { |columns, _, _| -columns.size }
        keys.each { |columns, parent, key| add(table, columns, named(parent, table), key) }
      end

      #: (Table) -> void
      def from_polymorphic(table)
        @models.each_association(table, :belongs_to) do |found|
          next unless found.polymorphic?

          column = found.foreign_key.to_s
          parents = polymorphic_parents(table, found.foreign_type.to_s, found.options[:primary_key])
          link(table, column, parents, found.foreign_type.to_s)
          parents.each { |parent| count(parent.table, found.counter_cache_column, table) }
        end
      end

      #: (Table) -> void
      def from_belongs_to(table)
        @models.each_association(table, :belongs_to) do |found|
          next if found.polymorphic?

          parent = named(@models.table_of(found.klass), table)
          add(table, found.foreign_key, parent, found.association_primary_key)
          count(parent, found.counter_cache_column, table)
        end
      end

      # With a `primary_key:` of its own, such an association may point the other way.
      #
      #: (Table) -> void
      def from_has_many(table)
        @models.each_association(table, :has_many, :has_one) do |found|
          child = named(@models.table_of(found.klass), table)
          next unless child

          count(table, found.options[:counter_cache] || "#{found.name}_count", child)
          next if found.options[:primary_key]

          if found.type
            link(child, found.foreign_key.to_s, polymorphic_parents(child, found.type), found.type)
          else
            add(child, found.foreign_key, table, found.active_record_primary_key)
          end
        end
      end

      #: (Table) -> void
      def from_join_tables(table)
        @models.each_association(table, :has_and_belongs_to_many) do |found|
          join = named(found.join_table, table)
          other = named(@models.table_of(found.klass), table)
          add(join, found.foreign_key, table, table.primary_key)
          add(join, found.association_foreign_key, other, other&.primary_key)
        end
      end

      #: (Table) -> void
      def from_names(table)
        (table.columns.keys.grep(/_id\z/) - table.links.keys).each do |column|
          stem = column.sub(/_id\z/, "") #: untyped
          typed = polymorphic_parents(table, "#{stem}_type")
          next link(table, column, typed, "#{stem}_type") if typed.any?

          parent = named(stem.pluralize, table) || (table if OWN_ROWS.include?(column))
          fits = parent&.columns&.key?("id") && parent.kind("id") == table.kind(column)
          add(table, column, parent, "id") if fits
        end
      end

      #: (Table) -> void
      def find_counters(table)
        parents = table.links.values.flat_map(&:parents)
        parents.each { |parent| count(parent.table, "#{table.name}_count", table) }
      end

      # Several databases may have a table of that name. The one beside `near` is meant.
      #
      #: (untyped, Table) -> Table?
      def named(name, near)
        found = @by_name.fetch(name.to_s.sub(/\Apublic\./, ""), [])
        found.find { |table| table.engine.equal?(near.engine) } || found.first
      end

      #: (Table, String, ?untyped) -> Array[Link::Parent]
      def polymorphic_parents(table, type_column, key = nil)
        return [] unless table.columns.key?(type_column) && table.kind(type_column) == :text

        query = "SELECT DISTINCT #{table.column_sql(type_column)} FROM #{table.quoted} t"
        table.engine.connection.select_values(query).grep(/\A[A-Z][\w:]*\z/).map do |type|
          parent = named(@models.table_of(type), table)
          next unless parent

          own = (parent.primary_key.size == 1) ? parent.primary_key.first : "id"
          Link::Parent.new(parent, (key || own).to_s, type)
        end.compact
      end

      #: (Table?, untyped, Table?, untyped) -> void
      def add(table, columns, parent, key)
        columns, key = [columns, key].map do |given|
          names = Array(given) #: Array[String | Symbol]
          names.map(&:to_s)
        end
        return unless table && parent && columns && key && columns.size == key.size

        columns.zip(key) do |column, other|
          link(table, column, [Link::Parent.new(parent, other.to_s, nil)], nil)
        end
        linked = columns.all? { |column| table.links.key?(column) }
        referenced << [parent, key] if linked
      end

      #: (Table, String, Array[Link::Parent], String?) -> void
      def link(table, column, parents, type_column)
        return if table.links.key?(column) || !table.columns.key?(column)

        fitting = parents.select { |parent| fits?(table.kind(column), parent) }
        made = Link.new(table, column, fitting, type_column)
        return if made.reaches?(table, column) || (fitting.empty? && type_column.nil?)

        table.links[column] = made
        fitting.each { |parent| referenced << [parent.table, [parent.column]] } if type_column
      end

      #: (Symbol, Link::Parent) -> bool
      def fits?(kind, parent)
        return false unless parent.table.columns.key?(parent.column)

        other = parent.table.kind(parent.column)
        kind == other || [[:text, :integer], [:text, :uuid], [:uuid, :text]].include?([kind, other])
      end

      #: (Table?, untyped, Table) -> void
      def count(parent, column, child)
        name = column.to_s
        return unless parent&.columns&.key?(name) && parent.kind(name) == :integer

        parent.counters[name] ||= child
      end
    end
  end
end
