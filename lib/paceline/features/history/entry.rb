# frozen_string_literal: true

require "time"

module Paceline
  module History
    # One file of the store: a commit as it was measured against a reference, or why it was not.
    # An entry of a commit against itself is a pin, which makes that commit the reference.
    class Entry < Run::Record
      FORMAT = 1
      TEXTS = %w[commit reference tree title subject metric].freeze #: Array[String]

      # One metric of the commit against the reference, in all or for one endpoint.
      class Measurement < Run::Record
        NUMBERS = %w[rounds log_ratio spread reference_value].freeze #: Array[String]

        #: (Report::Result, Report::Comparison) -> Measurement
        def self.of(result, comparison)
          verdict = comparison.verdict
          index = comparison.endpoint
          before = result.comparisons.pairs(1, comparison.metric, index).map(&:first)
          new({
            "metric" => comparison.metric.name,
            "endpoint" => index && result.run.endpoints.fetch(index),
            "rounds" => verdict.rounds,
            "log_ratio" => Math.log(1 + verdict.change).round(6),
            "spread" => verdict.spread.round(6),
            "reference_value" => Figures.rounded(Stats::Summary.mean(before))
          })
        end

        def metric = raw("metric") #: String
        def endpoint = raw("endpoint") #: String?
        def rounds = raw("rounds") #: Integer
        def log_ratio = raw("log_ratio") #: Float
        def spread = raw("spread") #: Float
        def reference_value = raw("reference_value") #: Float
        def complete? = NUMBERS.all? { |key| raw(key).is_a?(Numeric) } && rounds >= 1 #: bool
      end

      # `about` says what was measured, and is the same for a whole recording.
      #
      #: (Commit, Commit, Run::Record::json, Run::Record::json) -> Entry
      def self.of(commit, reference, about, findings)
        own = {
          "format" => FORMAT, "paceline" => VERSION, "commit" => commit.id, "tree" => commit.tree,
          "title" => commit.title, "committed_at" => commit.time, "reference" => reference.id,
          "measured_at" => Time.now.utc.iso8601(3)
        }
        new(own.merge(about, findings))
      end

      # What the store keeps of an experiment.
      #
      #: (Report::Result) -> Run::Record::json
      def self.findings(result)
        measurements = result.comparisons.all.map { |one| Measurement.of(result, one).to_h }
        codes = result.warnings.map(&:first).uniq
        {"cpu" => result.run.host.cpu, "warnings" => codes, "measurements" => measurements}
      end

      def commit = required("commit") #: String
      def reference = required("reference") #: String
      def tree = required("tree") #: String
      def title = required("title") #: String
      def committed_at = required("committed_at") #: Integer
      def measured_at = raw("measured_at").to_s #: String
      def subject = required("subject") #: String
      def metric = required("metric") #: String
      def unit = raw("unit") #: String?
      def measurements = Measurement.list(raw("measurements")) #: Array[Measurement]
      def skipped? = to_h.key?("skipped") #: bool
      def skip_reason = raw("skipped").to_s #: String
      def pin? = commit == reference #: bool

      # A digest of the scenario and the knobs.
      def setup = raw("setup").to_s #: String

      # True if it has all that an analysis reads.
      #
      #: () -> bool
      def complete?
        rows = to_h.fetch("measurements", [])
        return false unless rows.is_a?(Array) && rows.all?(Hash)

        TEXTS.all? { |key| raw(key).is_a?(String) } && raw("committed_at").is_a?(Integer) &&
          measurements.all?(&:complete?)
      end
    end
  end
end
