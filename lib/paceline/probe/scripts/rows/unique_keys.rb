# frozen_string_literal: true

module PacelineProbe
  module Rows
    # Makes the copies of a row differ in each set of columns that has to be unique. It changes as
    # little as it can: a key that has a multiplied parent in it differs already.
    class UniqueKeys
      # `source` is :index, :validation, or :wish for a key that need not always hold.
      Key = Struct.new(
        :table, #: Table
        :columns, #: Array[String]
        :source #: Symbol
      )

      # @rbs @tables: Array[Table]
      # @rbs @models: Models
      # @rbs @referenced: Array[[Table, Array[String]]]

      #: (Array[Table], Models, Array[[Table, Array[String]]]) -> void
      def initialize(tables, models, referenced)
        @tables = tables.select(&:grows?)
        @models = models
        @referenced = referenced.uniq.select { |table, _| table.grows? }
      end

      # Parents go first, because their children's keys depend on them.
      #
      #: () -> void
      def settle
        @tables.each { |table| NewValues.new(table).shift_nested_set }
        ordered = keys.sort_by.with_index do |key, index|
          [links(key).empty? ? 0 : 1, (key.source == :wish) ? 0 : 1, key.columns.size, index]
        end
        left = ordered.reject { |key| holds?(key) || narrow(key) || vary(key) }
        broken = left.find { |key| key.source != :wish && links(key).none?(&:distinct?) }
        raise problem(broken) if broken
      end

      private

      #: () -> Array[Key]
      def keys
        found = @referenced.map { |table, columns| Key.new(table, columns, :wish) }
        @tables.each do |table|
          indexes = [table.primary_key, *table.engine.unique_indexes(table.name)]
          indexes.each { |index| found << Key.new(table, index_columns(table, index), :index) }
          @models.unique(table).each do |columns, always|
            found << Key.new(table, columns, always ? :validation : :wish)
          end
        end
        found.select { |key| key.columns.any? && (key.columns - key.table.columns.keys).empty? }
      end

      # An index on an expression, such as lower(email), is text.
      #
      #: (Table, untyped) -> Array[String]
      def index_columns(table, index)
        known = table.columns.keys
        parts = Array(index) #: Array[String]
        names = parts.flat_map do |part|
          known.include?(part) ? [part] : part.to_s.scan(/\w+/) #: Array[String]
        end
        names & known
      end

      #: (Key) -> Array[Link]
      def links(key)
        key.columns.map { |column| key.table.links[column] }.compact
      end

      #: (Key) -> bool
      def holds?(key)
        key.columns.any? { |column| key.table.distinct?(column) && every_row?(key, column) }
      end

      # A reference to no row is the same in every copy. So is NULL, but not to an index.
      #
      #: (Key, String) -> bool
      def every_row?(key, column)
        table = key.table
        return true unless table.links.key?(column)

        value = table.column_sql(column)
        same = "#{table.copied(column, value, "1")} = #{value}"
        same += " OR #{value} IS NULL" unless key.source == :index
        table.select("1", "#{table.filter} AND (#{same})").empty?
      end

      # A table of attachments may serve parents that are multiplied and others that are not.
      #
      #: (Key) -> bool
      def narrow(key)
        return false if key.table.only || key.source == :wish

        key.table.only = links(key).find(&:narrow)
        !key.table.only.nil? && holds?(key)
      end

      #: (Key) -> bool
      def vary(key)
        table = key.table
        taken = table.links.keys + table.links.values.map(&:type_column) + @models.closed(table)
        free = key.columns.reject { |column| taken.include?(column) }
        ranked = NewValues::KINDS.flat_map { |kind| free.select { |one| table.kind(one) == kind } }
        ((ranked & ["id"]) | ranked).any? { |column| NewValues.new(table).give(column) }
      end

      #: (Key) -> Problem
      def problem(key)
        table = key.table
        what = (key.source == :index) ? "unique key" : "validation of uniqueness"
        cause = "its #{what} on #{key.columns.join(", ")}"
        parent = links(key).flat_map(&:parents).find { |one| one.table.factor < table.factor }
        unless parent
          return table.problem("#{cause} has no column that can take new values. " \
            "Enums, booleans, encrypted text and very short text cannot")
        end

        table.problem("#{cause} allows no more rows under the same parents",
          "Multiply a parent too, with --set rows.#{parent.table.name}=#{table.factor}x, " \
            "or leave it as it is with rows.#{table.name}=1x.")
      end
    end
  end
end
