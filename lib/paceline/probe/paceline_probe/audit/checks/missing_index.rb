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

      # By fingerprint, database and line: the table, the columns to index, its rows, the share of
      # those that is wanted, and a partial index that looks as if it should serve.
      VERDICTS = {} #: Hash[Array[untyped], untyped]

      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        reads = trace.steps.map(&:query).select { |query| query.kind == "read" && !query.cached? }
        reads.group_by { |query| [query.fingerprint, query.database, query.lines.first] }.flat_map do |key, same|
          query = same.fetch(0)
          table, columns, rows, share, partial = VERDICTS.fetch(key) do
            VERDICTS[key] = Trial.on(query) { |trial| filtered(trial) || sorted(trial) }
          end
          next [] unless table

          message = "A query scans #{"over " if rows == SAMPLE}#{rows} rows of #{table} to find a few. " \
            "Add an index: add_index :#{table}, #{columns.map(&:to_sym).inspect}"
          message += ", with a name of its own. The partial index #{partial} does not fit this query." if partial
          [hit(query.lines, "#{table} #{columns}", message, same.sum(0.0, &:ms) * (1 - share))]
        end
      end

      private

      #: (Trial) -> Array[untyped]?
      def filtered(trial)
        trial.statement.conditions.group_by(&:first).each do |table, conditions|
          rows = scanned_rows(trial, table) or next
          names = trial.connection.columns(table).map(&:name)
          useful = conditions.select { |found| names.include?(found[1]) && count(trial, table, [found]) <= rows / 2 }
          next if useful.empty? || useful.any? { |found| indexed?(trial, table, found.fetch(1)) }

          share = count(trial, table, useful).fdiv(rows)
          return verdict(trial, table, in_index_order(useful), rows, share) if share <= SELECTIVE
        end
        nil
      end

      #: (Trial) -> Array[untyped]?
      def sorted(trial)
        table, column = trial.statement.top
        rows = table && scanned_rows(trial, table)
        return unless table && column && rows && trial.connection.column_exists?(table, column)

        verdict(trial, table, [column], rows, 0.0) unless indexed?(trial, table, column)
      end

      #: (Trial, String, Array[String], Integer, Float) -> Array[untyped]
      def verdict(trial, table, columns, rows, share)
        partial = trial.connection.indexes(table).find do |index|
          index.where && columns.include?(Array(index.columns).first.to_s)
        end
        [table, columns, rows, share, partial&.name]
      end

      # The rows of a table, if it is large and the plan scans it.
      #
      #: (Trial, String) -> Integer?
      def scanned_rows(trial, table)
        return unless Scans.of(trial).include?(table) && trial.connection.table_exists?(table)

        rows = count(trial, table, [])
        rows if rows >= LARGE
      end

      #: (Trial, String, Array[Array[String]]) -> Integer
      def count(trial, table, conditions)
        tests = conditions.map { |_, column, test| [trial.connection.quote_column_name(column), test] }
        sample = "SELECT #{["1 AS paceline", *tests.map(&:first).uniq].join(", ")} " \
          "FROM #{trial.connection.quote_table_name(table)} LIMIT #{SAMPLE}"
        where = ["1 = 1", *tests.map { |test| test.join(" ") }].join(" AND ")
        trial.run("SELECT COUNT(*) FROM (#{sample}) paceline_sample WHERE #{where}").rows.dig(0, 0).to_i
      end

      # A database may pass over an index that is there, for reasons of its own. A partial
      # index counts only if it fits the query, and then also for the columns that choose its rows.
      #
      #: (Trial, String, String) -> bool
      def indexed?(trial, table, column)
        return true if trial.connection.primary_keys(table).first == column

        trial.connection.indexes(table).any? do |index|
          leads = Array(index.columns).first == column
          next leads unless index.where

          (leads || index.where.match?(/\b#{Regexp.escape(column)}\b/)) && Scans.can_use?(trial, index.name)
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
