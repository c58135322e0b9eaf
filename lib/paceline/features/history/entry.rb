# frozen_string_literal: true

require "time"

module Paceline
  module History
    # One file of the store: a commit as it was measured against a reference, or why it was not.
    # A commit against itself is a pin, which makes it the reference.
    class Entry
      FORMAT = 1
      TEXTS = %w[commit reference tree title subject metric].freeze #: Array[String]
      NUMBERS = %w[rounds log_ratio spread reference_value].freeze #: Array[String]

      attr_reader :values #: Hash[String, untyped]

      class << self
        # `about` says what was measured, and is the same for a whole recording.
        #
        #: (Commit, Commit, Hash[String, untyped], Hash[String, untyped]) -> Entry
        def of(commit, reference, about, found)
          own = {"format" => FORMAT, "paceline" => VERSION, "commit" => commit.id, "tree" => commit.tree, "title" => commit.title,
                 "committed_at" => commit.time, "reference" => reference.id, "measured_at" => Time.now.utc.iso8601(3)}
          new(own.merge(about, found))
        end

        # What the store keeps of an experiment.
        #
        #: (Report::Result) -> Hash[String, untyped]
        def findings(result)
          measurements = result.comparisons.all.map do |comparison|
            verdict = comparison.verdict
            before = result.comparisons.pairs(1, comparison.metric, comparison.endpoint).map(&:first)
            {"metric" => comparison.metric.name, "endpoint" => comparison.endpoint&.then { |index| result.run.endpoints.fetch(index) },
             "rounds" => verdict.rounds, "log_ratio" => Math.log(1 + verdict.change).round(6), "spread" => verdict.spread.round(6),
             "reference_value" => Figures.rounded(Stats::Summary.mean(before))}
          end
          codes = result.warnings.map(&:first).uniq
          {"cpu" => result.run.host.cpu, "warnings" => codes, "measurements" => measurements}
        end
      end

      #: (Hash[String, untyped]) -> void
      def initialize(values)
        @values = values
      end

      #: () -> String
      def commit = values.fetch("commit")

      #: () -> String
      def reference = values.fetch("reference")

      #: () -> Array[Hash[String, untyped]]
      def measurements = values.fetch("measurements", [])

      #: () -> bool
      def skipped? = values.key?("skipped")

      #: () -> bool
      def pin? = commit == reference

      # Whether it has all that an analysis reads.
      #
      #: () -> bool
      def sound?
        TEXTS.all? { |key| values[key].is_a?(String) } && values["committed_at"].is_a?(Integer) && measurements.is_a?(Array) &&
          measurements.all? { |row| row.is_a?(Hash) && NUMBERS.all? { |key| row[key].is_a?(Numeric) } && row["rounds"] >= 1 }
      end
    end
  end
end
