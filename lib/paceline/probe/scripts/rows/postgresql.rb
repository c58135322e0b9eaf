# frozen_string_literal: true

module PacelineProbe
  module Rows
    # PostgreSQL's part of multiplying rows.
    class Postgresql < Engine
      #: (untyped) -> void
      def initialize(connection)
        super
        connection.execute("SET statement_timeout = 0")
      end

      # A partition is filled through its table, and an extension's tables are not the app's data.
      #
      #: () -> Array[String]
      def table_names
        super.uniq - connection.select_values(<<-SQL)
          SELECT relname FROM pg_class WHERE relispartition OR oid IN (
            SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e')
        SQL
      end

      # Active Record knows generated columns only from version 7.
      #
      #: (String) -> Array[untyped]
      def columns(table)
        generated = connection.select_values(<<-SQL)
          SELECT attname FROM pg_attribute a
          WHERE attrelid = #{oid(table)} AND to_jsonb(a) ->> 'attgenerated' <> ''
        SQL
        super.reject { |column| generated.include?(column.name) }
      end

      #: (Table) -> Integer
      def bytes(table)
        connection.select_value(<<-SQL).to_i
          SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE oid = #{oid(table.name)}
            OR oid IN (SELECT inhrelid FROM pg_inherits WHERE inhparent = #{oid(table.name)})
        SQL
      end

      #: () -> String
      def overriding
        "OVERRIDING SYSTEM VALUE"
      end

      #: (*String) -> String
      def concat(*parts)
        super(*parts.map { |part| "(#{part})::text" })
      end

      #: (String) -> String
      def uuid(text)
        "#{text}::uuid"
      end

      #: (String, String) -> String
      def days_earlier(value, days)
        "(#{value} - (#{days}) * interval '1 day')"
      end

      #: (String, Symbol) -> String
      def cast(value, kind)
        "CAST(#{value} AS #{(kind == :integer) ? "bigint" : kind})"
      end

      #: (String) -> String
      def unhex(text)
        "decode(#{text}, 'hex')"
      end

      #: (String) -> String
      def hex(bytes)
        "encode(#{bytes}, 'hex')"
      end

      private

      #: (String) -> String
      def oid(table)
        "#{connection.quote(connection.quote_table_name(table))}::regclass"
      end

      #: (Table) -> Array[[String, String]]
      def triggers(table)
        names = connection.select_values("SELECT quote_ident(tgname) FROM pg_trigger " \
          "WHERE tgrelid = #{oid(table.name)} AND NOT tgisinternal AND tgenabled = 'O'")
        names.map do |name|
          %w[DISABLE ENABLE].map { |verb| "ALTER TABLE #{table.quoted} #{verb} TRIGGER #{name}" }
        end
      end

      #: (Array[Table]) -> void
      def finish(tables)
        tables.each { |table| table.ranges.each_key { |name| advance_sequence(table, name) } }
        views = connection.select_values("SELECT oid::regclass::text FROM pg_class " \
          "WHERE relkind = 'm' AND relispopulated ORDER BY pg_class.oid")
        views.each { |view| connection.execute("REFRESH MATERIALIZED VIEW #{view}") }
      end

      #: (Table, String) -> void
      def advance_sequence(table, column)
        names = [table.quoted, column].map { |name| connection.quote(name) }
        sequence = connection.select_value("SELECT pg_get_serial_sequence(#{names.join(", ")})")
        sequence ||= table.columns.fetch(column).default_function.to_s[/\Anextval\('([^']+)'/, 1]
        return unless sequence

        last = "greatest(max(#{table.column_sql(column)}), (SELECT last_value FROM #{sequence}))"
        table.select("setval(#{connection.quote(sequence)}, #{last})")
      end
    end
  end
end
