# frozen_string_literal: true

module PacelineProbe
  module Audit
    # The tables that a database's plan reads from end to end. EXPLAIN is never
    # given ANALYZE, so it runs nothing.
    module Scans
      class << self
        #: (Trial) -> Array[String]
        def of(trial)
          text = trial.statement.text
          case trial.engine
          when :sqlite then trial.run("EXPLAIN QUERY PLAN #{text}").map { |row| row["detail"][/\ASCAN (?:TABLE )?(\S+)/, 1] }.compact
          when :mysql then trial.run("EXPLAIN #{text}").select { |row| %w[ALL index].include?(row["type"]) }.map { |row| row["table"] }
          else postgresql(ActiveSupport::JSON.decode(trial.run("EXPLAIN (FORMAT JSON) #{text}").rows.dig(0, 0)).dig(0, "Plan"))
          end
        end

        # Whether the database can answer with this index. It never can with a partial one that lacks rows.
        #
        #: (Trial, String) -> bool
        def can_use?(trial, index)
          text = trial.statement.text
          name = /\b(?:using|Index Scan on|INDEX) "?#{Regexp.escape(index)}"?(?: |\z)/
          return trial.run("EXPLAIN QUERY PLAN #{text}").any? { |row| row["detail"].match?(name) } if trial.engine == :sqlite

          trial.connection.execute("SET LOCAL enable_seqscan = off", "SCHEMA")
          plan = trial.run("EXPLAIN #{text}").rows.flatten
          trial.connection.execute("SET LOCAL enable_seqscan TO DEFAULT", "SCHEMA")
          plan.any? { |line| line.match?(name) }
        end

        private

        # A walk along an index with no condition on it reads every row too.
        #
        #: (Hash[String, untyped]) -> Array[String]
        def postgresql(node)
          below = node["Plans"].to_a.flat_map { |inner| postgresql(inner) }
          (node["Index Cond"] || node["Recheck Cond"]) ? below : [node["Relation Name"], *below].compact
        end
      end
    end
  end
end
