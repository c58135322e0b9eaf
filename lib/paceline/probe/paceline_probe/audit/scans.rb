# frozen_string_literal: true

module PacelineProbe
  module Audit
    # The tables that a database's plan reads from end to end. EXPLAIN is never
    # given ANALYZE, so it runs nothing.
    module Scans
      class << self
        #: (DatabaseCopy) -> Array[String]
        def of(copy)
          text = copy.statement.text
          case copy.engine
          when :sqlite
            plan = copy.run("EXPLAIN QUERY PLAN #{text}")
            plan.map { |row| row["detail"][/\ASCAN (?:TABLE )?(\S+)/, 1] }.compact
          when :mysql
            plan = copy.run("EXPLAIN #{text}")
            plan.select { |row| %w[ALL index].include?(row["type"]) }.map { |row| row["table"] }
          else
            json = copy.run("EXPLAIN (FORMAT JSON) #{text}").rows.dig(0, 0)
            postgresql(ActiveSupport::JSON.decode(json).dig(0, "Plan"))
          end
        end

        # Whether the database can use this index. A partial index must hold all the rows needed.
        #
        #: (DatabaseCopy, String) -> bool
        def can_use?(copy, index)
          text = copy.statement.text
          name = /\b(?:using|Index Scan on|INDEX) "?#{Regexp.escape(index)}"?(?: |\z)/
          if copy.engine == :sqlite
            return copy.run("EXPLAIN QUERY PLAN #{text}").any? { |row| row["detail"].match?(name) }
          end

          copy.connection.execute("SET LOCAL enable_seqscan = off", "SCHEMA")
          plan = copy.run("EXPLAIN #{text}").rows.flatten
          copy.connection.execute("SET LOCAL enable_seqscan TO DEFAULT", "SCHEMA")
          plan.any? { |line| line.match?(name) }
        end

        private

        # A walk along an index with no condition on it reads every row too.
        #
        #: (Hash[String, untyped]) -> Array[String]
        def postgresql(node)
          below = node["Plans"].to_a.flat_map { |inner| postgresql(inner) }
          return below if node["Index Cond"] || node["Recheck Cond"]

          [node["Relation Name"], *below].compact
        end
      end
    end
  end
end
