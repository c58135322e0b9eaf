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
