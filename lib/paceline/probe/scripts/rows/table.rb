# frozen_string_literal: true

module PacelineProbe
  module Rows
    # One table, and how the copies of its rows differ from the originals. Each new value depends
    # only on the old value and the copy's number. So a reference follows its parent without a
    # join, even into another database. In SQL, the table is called `t`.
    class Table
      # @rbs!
      #   type change = ^(String, String, Engine) -> String

      KINDS = {
        string: :text, citext: :text, decimal: :integer, datetime: :date, timestamp: :date,
        timestamptz: :date
      }.freeze #: Hash[Symbol, Symbol]

      attr_reader :engine #: Engine
      attr_reader :name #: String
      attr_accessor :factor #: Integer

      # Active Record's columns, by name.
      attr_reader :columns #: Hash[String, untyped]

      # The columns that refer to a parent's.
      attr_reader :links #: Hash[String, Link]

      # The columns that get new values of their own. Each change takes what `copied` does.
      attr_reader :changes #: Hash[String, change]

      # For those that are numbers, the originals' lowest and highest value.
      attr_reader :ranges #: Hash[String, Array[Integer]]

      # The counter caches, each with the table that it counts.
      attr_reader :counters #: Hash[String, Table]

      # If only some rows are copied: a polymorphic link, which has the types of those rows.
      attr_accessor :only #: Link?

      # @rbs @count: Integer?
      # @rbs @primary_key: Array[String]?

      #: (Engine, String, Integer) -> void
      def initialize(engine, name, factor)
        @engine = engine
        @name = name
        @factor = factor
        @columns = engine.columns(name).map { |column| [column.name, column] }.to_h
        @links = {}
        @changes = {}
        @ranges = {}
        @counters = {}
        @only = nil
      end

      # The rows that it had at first.
      #
      #: () -> Integer
      def count
        @count ||= select("count(*)").first.to_i
      end

      #: () -> bool
      def grows?
        factor > 1 && count > 0
      end

      #: () -> Array[String]
      def primary_key
        @primary_key ||= engine.connection.primary_keys(name)
      end

      #: () -> String
      def quoted
        engine.connection.quote_table_name(name)
      end

      #: (String) -> String
      def column_sql(column)
        "t.#{engine.connection.quote_column_name(column)}"
      end

      # What `value`, a value of this column, becomes in the copy with the number `copy`.
      # All three are SQL, for the engine `dialect`.
      #
      #: (String, String, String, ?Engine) -> String
      def copied(column, value, copy, dialect = engine)
        link = links[column]
        return link.copied(value, copy, dialect) if link

        change = changes[column]
        change ? change.call(value, copy, dialect) : value
      end

      # Such as :integer, :text, :uuid or :binary.
      #
      #: (String) -> Symbol
      def kind(column)
        found = columns.fetch(column)
        return :array if found.respond_to?(:array?) && found.array?
        return :uuid if found.sql_type.to_s.downcase == "uuid"

        KINDS.fetch(found.type, found.type || :other)
      end

      # The condition on the rows that are copied.
      #
      #: () -> String
      def filter
        only&.condition || "1 = 1"
      end

      # True if this column has another value in each copy of a row.
      #
      #: (String) -> bool
      def distinct?(column)
        link = links[column]
        link ? link.distinct? : changes.key?(column)
      end

      # The first row of a query on this table.
      #
      #: (String, ?String) -> Array[untyped]
      def select(what, where = "1 = 1")
        sql = "SELECT #{what} FROM #{quoted} t WHERE #{where} LIMIT 1"
        blaming { engine.connection.select_rows(sql).first.to_a }
      end

      #: (String) -> void
      def execute(sql)
        blaming { engine.connection.execute(sql) }
      end

      #: (String, ?String) -> Problem
      def problem(cause, remedy = "Leave it as it is with --set rows.#{name}=1x.")
        Problem.new("The table #{name} cannot be multiplied: #{cause}.", {"remedy" => remedy})
      end

      private

      # A database's message may quote the user's data, on its later lines or as MySQL does.
      #
      #: [T] () { () -> T } -> T
      def blaming
        yield
      rescue ActiveRecord::ActiveRecordError => error
        said = error.message.lines.first.to_s.strip.sub(/\A[\w:]+: (ERROR: +)?/, "")
        raise problem("the database says: #{said.sub(/(entry|value:) '.*?('(?= for )|\z)/, "\\1")}")
      end
    end
  end
end
