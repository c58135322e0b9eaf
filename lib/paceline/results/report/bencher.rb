# frozen_string_literal: true

require "json"

module Paceline
  module Report
    # The Bencher Metric Format: a benchmark for each variant, and one for each of its endpoints.
    module Bencher
      # Bencher's built-in measures, and what to multiply a value by for their units.
      BUILT_IN = {"mean_ms" => ["latency", 1e6], "throughput_rps" => ["throughput", 1.0]}.freeze #: Hash[String, [String, Float]]

      class << self
        #: (Result) -> String
        def render(result)
          measured = result.run.variants.each_index.select { |variant| result.run.measurements(variant).any? }
          benchmarks = measured.flat_map { |variant| benchmarks(result, variant) }
          "#{JSON.pretty_generate(benchmarks.to_h.reject { |_, measures| measures.empty? })}\n"
        end

        private

        #: (Result, Integer) -> Array[[String, Hash[String, untyped]]]
        def benchmarks(result, variant)
          name = result.names.fetch(variant)
          seen = result.totals.fetch(variant).tally.by_endpoint.keys.sort
          endpoints = ((seen.size > 1) ? seen : seen.first(0)).map do |endpoint|
            ["#{name}: #{result.run.endpoints.fetch(endpoint)}", measures(result, variant, [Metric.fetch("mean_ms")], endpoint)]
          end #: Array[[String, Hash[String, untyped]]]
          [[name, measures(result, variant, result.run.metrics, nil)], *endpoints]
        end

        # The bounds are the lowest and the highest round. The steps of a climb are no such repeats.
        #
        #: (Result, Integer, Array[Metric], Integer?) -> Hash[String, untyped]
        def measures(result, variant, metrics, endpoint)
          parts = result.run.measurements(variant).select { |part| part.load.empty? }
          metrics.each_with_object({}) do |metric, found| # $ Hash[String, untyped]
            value = result.totals.fetch(variant).value(metric, endpoint)
            next unless value&.finite?

            slug, factor = BUILT_IN.fetch(metric.name) { [metric.name.tr("_", "-"), 1.0] }
            rounds = parts.filter_map { |part| part.value(metric, endpoint) }.select(&:finite?)
            bounds = (rounds.size > 1) ? [value, *rounds].minmax : [] #: Array[Float?]
            found[slug] = %w[value lower_value upper_value].zip([value, *bounds]).to_h.compact
              .transform_values { |each| (each * factor).round(6) }
          end
        end
      end
    end
  end
end
