# frozen_string_literal: true

module PacelineProbe
  module Audit
    # A query that reads a whole large table for a few of its rows. A scan alone
    # is no finding: no index helps a LIKE '%word%', or a test that most rows pass.
    class MissingIndex < Check
      register "missing_index"

      LARGE = 1000
      SELECTIVE = 0.1

      # Counting stops here, so that a huge table does not hold up the audit.
      SAMPLE = 200_000

      # A scan that an index on `columns` would avoid. `share` of the table's rows are wanted.
      # `partial` names a partial index that looks as if it should help, but does not.
      Scan = Struct.new(
        :table, #: String
        :columns, #: Array[String]
        :rows, #: Integer
        :share, #: Float
        :partial #: String?
      )

      # By fingerprint, database and line.
      SCANS = {} #: Hash[Object, Scan?]

      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        reads = trace.steps.map(&:query).select { |query| query.kind == "read" && !query.cached? }
        groups = reads.group_by { |query| [query.fingerprint, query.database, query.lines.first] }
        groups.flat_map do |key, same|
          query = same.fetch(0)
          scan = SCANS.fetch(key) do
            SCANS[key] = DatabaseCopy.on(query) { |copy| filtered(copy) || sorted(copy) }
          end
          next [] unless scan

          gain_ms = same.sum(0.0, &:ms) * (1 - scan.share)
          found = hit(query.lines, "#{scan.table} #{scan.columns}", message(scan), gain_ms)
          [found.merge("facts" => facts(scan, query))]
        end
      end

      private

      #: (Scan, Query) -> Hash[String, untyped]
      def facts(scan, query)
        {
          "table" => scan.table, "columns" => scan.columns,
          "primary" => query.payload[:connection].pool.equal?(ActiveRecord::Base.connection_pool)
        }
      end

      #: (Scan) -> String
      def message(scan)
        rows = (scan.rows == SAMPLE) ? "over #{scan.rows}" : scan.rows
        text = "A query scans #{rows} rows of #{scan.table} to find a few. " \
          "Add an index: add_index :#{scan.table}, #{scan.columns.map(&:to_sym).inspect}"
        return text unless scan.partial

        "#{text}, with a name of its own. " \
          "The partial index #{scan.partial} does not fit this query."
      end

      #: (DatabaseCopy) -> Scan?
      def filtered(copy)
        copy.statement.conditions.group_by(&:first).each do |table, conditions|
          rows = scanned_rows(copy, table)
          next unless rows

          names = copy.connection.columns(table).map(&:name)
          useful = conditions.select do |found|
            names.include?(found[1]) && count(copy, table, [found]) <= rows / 2
          end
          next if useful.empty? || useful.any? { |found| indexed?(copy, table, found.fetch(1)) }

          share = count(copy, table, useful).fdiv(rows)
          return scan_of(copy, table, in_index_order(useful), rows, share) if share <= SELECTIVE
        end
        nil
      end

      #: (DatabaseCopy) -> Scan?
      def sorted(copy)
        table, column = copy.statement.top
        rows = table && scanned_rows(copy, table)
        return unless table && column && rows && copy.connection.column_exists?(table, column)

        scan_of(copy, table, [column], rows, 0.0) unless indexed?(copy, table, column)
      end

      #: (DatabaseCopy, String, Array[String], Integer, Float) -> Scan
      def scan_of(copy, table, columns, rows, share)
        partial = copy.connection.indexes(table).find do |index|
          index.where && columns.include?(Array(index.columns).first.to_s)
        end
        Scan.new(table, columns, rows, share, partial&.name)
      end

      # The rows of a table, if it is large and the plan scans it.
      #
      #: (DatabaseCopy, String) -> Integer?
      def scanned_rows(copy, table)
        return unless Scans.of(copy).include?(table) && copy.connection.table_exists?(table)

        rows = count(copy, table, [])
        rows if rows >= LARGE
      end

      #: (DatabaseCopy, String, Array[Array[String]]) -> Integer
      def count(copy, table, conditions)
        tests = conditions.map do |_, column, test|
          [copy.connection.quote_column_name(column), test]
        end
        sample = "SELECT #{["1 AS paceline", *tests.map(&:first).uniq].join(", ")} " \
          "FROM #{copy.connection.quote_table_name(table)} LIMIT #{SAMPLE}"
        where = ["1 = 1", *tests.map { |test| test.join(" ") }].join(" AND ")
        result = copy.run("SELECT COUNT(*) FROM (#{sample}) paceline_sample WHERE #{where}")
        result.rows.dig(0, 0).to_i
      end

      # A database may pass over an index that is there, for reasons of its own. A partial
      # index counts only if it fits the query, and then also for the columns that choose its rows.
      #
      #: (DatabaseCopy, String, String) -> bool
      def indexed?(copy, table, column)
        return true if copy.connection.primary_keys(table).first == column

        copy.connection.indexes(table).any? do |index|
          leads = Array(index.columns).first == column
          next leads unless index.where

          covers = leads || index.where.match?(/\b#{Regexp.escape(column)}\b/)
          covers && Scans.can_use?(copy, index.name)
        end
      end

      # An index serves any number of equalities, and then one range.
      #
      #: (Array[Array[String]]) -> Array[String]
      def in_index_order(conditions)
        equal, ranges = conditions.partition { |found| found.fetch(2).match?(/\A(?:=|IN|IS)/i) }
        (equal + ranges.first(1)).map { |found| found.fetch(1) }.uniq
      end
    end
  end
end
