# frozen_string_literal: true

module PacelineProbe
  module Rows
    # One database of the copy. Its subclasses hold the SQL that differs between engines.
    class Engine
      # A temporary table with the numbers of the copies, from 1. The originals are copy 0.
      COPIES = "paceline_copies"

      attr_reader :connection #: untyped

      # Subclasses define these. `uuid` makes one of 32 hexadecimal digits. `triggers` gives two
      # statements for each trigger of a table: one turns it off, and one turns it on again.
      #
      # @rbs!
      #   def bytes: (Table) -> Integer
      #   def uuid: (String) -> String
      #   def days_earlier: (String, String) -> String
      #   private def triggers: (Table) -> Array[[String, String]]

      #: (untyped) -> Engine
      def self.for(connection)
        case connection.adapter_name
        when /sqlite|litedb/i then Sqlite.new(connection)
        when /postg/i then Postgresql.new(connection)
        else Mysql.new(connection)
        end
      end

      #: (untyped) -> void
      def initialize(connection)
        @connection = connection
      end

      #: () -> Array[String]
      def table_names
        connection.tables
      end

      # The columns that a row can be given values for.
      #
      #: (String) -> Array[untyped]
      def columns(table)
        all = connection.columns(table)
        all.reject { |column| column.respond_to?(:virtual?) && column.virtual? }
      end

      # For each unique index: its columns, or the text of its expression.
      #
      #: (String) -> Array[untyped]
      def unique_indexes(table)
        connection.indexes(table).select(&:unique).map(&:columns)
      end

      # For each foreign key: its columns, the parent table, and the parent's columns.
      #
      #: (String) -> Array[untyped]
      def foreign_keys(table)
        connection.foreign_keys(table).map do |key|
          parent_columns = Array(key.options[:primary_key]).compact
          parent_columns = connection.primary_keys(key.to_table) if parent_columns.empty?
          [Array(key.column), key.to_table, parent_columns]
        end
      end

      # What a trigger has written for a row is multiplied too, so it must not be written again.
      #
      #: (Array[Table]) { () -> void } -> void
      def inserting_into(tables, &work)
        numbers = (1..tables.map(&:factor).max.to_i).map { |number| "(#{number})" }
        connection.execute("CREATE TEMPORARY TABLE #{COPIES} (n integer PRIMARY KEY)")
        connection.execute("INSERT INTO #{COPIES} VALUES #{numbers.join(", ")}")
        switches = tables.flat_map do |table|
          triggers(table).map { |off, on| [table, off, on] } #: Array[[Table, String, String]]
        end
        switches.each { |table, off, _| table.execute(off) }
        ForeignKeys.without(connection, &work)
        switches.each { |table, _, on| table.execute(on) }
        finish(tables)
      end

      # The words between a list of columns and its SELECT.
      #
      #: () -> String
      def overriding
        ""
      end

      #: (*String) -> String
      def concat(*parts)
        "(#{parts.join(" || ")})"
      end

      # `kind` is :integer, :text or :uuid.
      #
      #: (String, Symbol) -> String
      def cast(value, kind)
        "CAST(#{value} AS #{(kind == :integer) ? "integer" : "text"})"
      end

      # The bytes that a hexadecimal text stands for.
      #
      #: (String) -> String
      def unhex(text)
        "unhex(#{text})"
      end

      #: (String) -> String
      def hex(bytes)
        "lower(hex(#{bytes}))"
      end

      private

      #: (Array[Table]) -> void
      def finish(tables)
      end
    end
  end
end
