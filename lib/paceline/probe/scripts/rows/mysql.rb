# frozen_string_literal: true

module PacelineProbe
  module Rows
    # MySQL's and MariaDB's part of multiplying rows.
    class Mysql < Engine
      # Outside strict mode, a key that is too large or too long would be cut without a word.
      #
      #: (untyped) -> void
      def initialize(connection)
        super
        connection.execute("SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'")
        limit = connection.mariadb? ? "max_statement_time" : "max_execution_time"
        connection.execute("SET SESSION #{limit} = 0")
      end

      #: (Table) -> Integer
      def bytes(table)
        connection.select_value("SELECT data_length + index_length " \
          "FROM information_schema.tables " \
          "WHERE table_schema = database() AND table_name = #{connection.quote(table.name)}").to_i
      end

      #: (*String) -> String
      def concat(*parts)
        "concat(#{parts.join(", ")})"
      end

      #: (String) -> String
      def uuid(text)
        [9, 14, 19, 24].reduce(text) { |sql, place| "insert(#{sql}, #{place}, 0, '-')" }
      end

      #: (String, String) -> String
      def days_earlier(value, days)
        "(#{value} - INTERVAL (#{days}) DAY)"
      end

      # Where text is wanted, MySQL converts by itself, and keeps the column's collation.
      #
      #: (String, Symbol) -> String
      def cast(value, kind)
        (kind == :integer) ? "CAST(#{value} AS SIGNED)" : value
      end

      private

      #: (Table) -> Array[[String, String]]
      def triggers(table)
        found = connection.select_rows(<<-SQL)
          SELECT trigger_name, action_timing, event_manipulation, action_statement
          FROM information_schema.triggers WHERE trigger_schema = database()
            AND event_object_table = #{connection.quote(table.name)} ORDER BY action_order
        SQL
        found.map do |name, timing, event, body|
          trigger = "TRIGGER #{connection.quote_column_name(name)}"
          definition = "#{timing} #{event} ON #{table.quoted} FOR EACH ROW #{body}"
          ["DROP #{trigger}", "CREATE #{trigger} #{definition}"]
        end
      end
    end
  end
end
