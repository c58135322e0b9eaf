# frozen_string_literal: true

require "digest/md5"

module PacelineProbe
  module Rows
    # SQLite lacks some functions that the other engines have, so it gets them from Ruby.
    class Sqlite < Engine
      FUNCTIONS = {
        "md5" => ->(text) { Digest::MD5.hexdigest(text).encode("UTF-8") },
        "unhex" => ->(text) { [text].pack("H*") },
        "dashed" => ->(text) { text.unpack("a8a4a4a4a12").join("-").force_encoding("UTF-8") }
      }.freeze #: Hash[String, ^(String) -> String]

      # @rbs @virtual: Array[String]

      #: (untyped) -> void
      def initialize(connection)
        super
        @virtual = connection.select_values(
          "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE%'"
        )
        FUNCTIONS.each do |name, code|
          connection.raw_connection.create_function(name, 1) do |function, text|
            function.result = text && code.call(text)
          end
        end
      end

      # A virtual table, such as a full-text index, keeps its data in tables that have its name.
      #
      #: () -> Array[String]
      def table_names
        shadow = /_(data|idx|content|docsize|config|segments|segdir|stat|node|parent|rowid)\z/
        super.reject do |name|
          name.start_with?("sqlite_") || (@virtual & [name, name.sub(shadow, "")]).any?
        end
      end

      # Active Record leaves out the constraints that are part of a CREATE TABLE.
      #
      #: (String) -> Array[untyped]
      def unique_indexes(table)
        list = "SELECT name FROM pragma_index_list(#{connection.quote(table)}) WHERE origin = 'u'"
        super + connection.select_values(list).map do |index|
          connection.select_values("SELECT name FROM pragma_index_info(#{connection.quote(index)})")
        end
      end

      # An estimate from the first rows, doubled for the indexes.
      #
      #: (Table) -> Integer
      def bytes(table)
        lengths = table.columns.keys.map { |name| "coalesce(length(#{table.column_sql(name)}), 0)" }
        sample = "(SELECT * FROM #{table.quoted} LIMIT 1000) t"
        mean = connection.select_value("SELECT avg(#{lengths.join(" + ")}) FROM #{sample}")
        (mean.to_f * table.count * 2).round
      end

      #: (String) -> String
      def uuid(text)
        "dashed(#{text})"
      end

      # A time is text, and its time of day stays as it is written.
      #
      #: (String, String) -> String
      def days_earlier(value, days)
        "(date(substr(#{value}, 1, 10), '-' || (#{days}) || ' days') || substr(#{value}, 11))"
      end

      private

      # A trigger that fills a virtual table stays on.
      #
      #: (Table) -> Array[[String, String]]
      def triggers(table)
        found = connection.select_rows("SELECT name, sql FROM sqlite_master " \
          "WHERE type = 'trigger' AND tbl_name = #{connection.quote(table.name)}")
        found = found.reject { |_, sql| (sql.scan(/\w+/) & @virtual).any? }
        found.map { |name, sql| ["DROP TRIGGER #{connection.quote_column_name(name)}", sql] }
      end

      # Statistics would change the plans of an app that keeps none.
      #
      #: (Array[Table]) -> void
      def finish(tables)
        kept = connection.select_value("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_stat1'")
        connection.execute("ANALYZE") if kept
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
      end
    end
  end
end
