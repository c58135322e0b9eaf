# frozen_string_literal: true

module Paceline
  module Report
    # The result's tables as rows of text, the first of each being its heading.
    class Tables
      # @rbs!
      #   type table = Array[Array[String]]

      # @rbs @result: Result

      #: (Result) -> void
      def initialize(result)
        @result = result
      end

      # Metrics and endpoints, for each variant against the baseline.
      #
      #: () -> Array[table]
      def to_a
        return [] if @result.rounds.zero?

        variants = (@result.names.size == 1) ? [nil] : (1...@result.names.size).to_a #: Array[Integer?]
        variants.flat_map { |variant| [metrics(variant), endpoints(variant)] }
      end

      # What was really running, in a line for each variant.
      #
      #: () -> Array[String]
      def observed
        @result.names.zip(@result.totals).filter_map do |name, total|
          facts = total&.record&.[]("observed") or next
          "#{name}: Ruby #{facts["ruby"]}, JIT #{facts["jit"]}, #{facts["allocator"]}, #{facts["server"]} with " \
            "#{Figures.count(facts["workers"], "worker")} of #{Figures.count(facts["threads"], "thread")}"
        end
      end

      #: () -> String
      def extent
        "#{Figures.count(@result.rounds, "round")}, #{Figures.count(@result.totals.sum { |total| total.tally.times.count }, "timed request")}, " \
          "seed #{@result.run.settings["seed"]}"
      end

      private

      #: (Integer?) -> table
      def metrics(variant)
        [heading("metric", variant), *Metric::ALL.map { |metric| row("#{metric.label} (#{metric.unit})", variant, metric, nil) }]
      end

      #: (Integer?) -> table
      def endpoints(variant)
        seen = @result.totals.values_at(0, variant.to_i).flat_map { |total| total.tally.by_endpoint.keys }.uniq.sort
        [heading("mean time (ms)", variant), *seen.map { |index| row(@result.run.endpoints.fetch(index), variant, Metric.fetch("mean_ms"), index) }]
      end

      #: (String, Integer?) -> Array[String]
      def heading(title, variant)
        judged = variant ? [@result.names.fetch(variant), "change", "#{Figures.share(@result.run.settings["confidence"])} interval", "outcome"] : [] #: Array[String]
        [title, @result.names.fetch(0), *judged]
      end

      #: (String, Integer?, Metric, Integer?) -> Array[String]
      def row(label, variant, metric, endpoint)
        values = [0, *variant].map { |index| Figures.number(@result.totals.fetch(index).value(metric, endpoint)) }
        [label, *values, *(judgement(@result.comparisons.find(variant, metric, endpoint)) if variant)]
      end

      # No change is shown that has no interval to go with it.
      #
      #: (Comparison?) -> Array[String]
      def judgement(comparison)
        return ["", "", ""] unless comparison

        interval = Figures.interval(comparison.verdict)
        [interval ? Figures.change(comparison.verdict.change) : "?", interval || "too few rounds", @result.outcome(comparison).to_s]
      end
    end
  end
end
