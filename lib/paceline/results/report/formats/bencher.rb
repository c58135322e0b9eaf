# frozen_string_literal: true

require "json"

module Paceline
  module Report
    module Formats
      # The Bencher Metric Format: a benchmark for each variant, and one for each of its endpoints.
      class Bencher < Format
        # @rbs!
        #   type measures = Hash[String, Hash[String, Float]]

        # By metric: Bencher's built-in measure, and the factor that converts to its unit.
        BUILT_IN = {
          "mean_ms" => ["latency", 1e6], "throughput_rps" => ["throughput", 1.0]
        }.freeze #: Hash[String, [String, Float]]

        #: () -> String
        def render
          all = {} #: Hash[String, measures]
          run.variants.each_index do |variant|
            all.merge!(benchmarks(variant)) if run.measurements(variant).any?
          end
          "#{JSON.pretty_generate(all.reject { |_, measures| measures.empty? })}\n"
        end

        private

        #: (Integer) -> Hash[String, measures]
        def benchmarks(variant)
          name = result.names.fetch(variant)
          found = {name => measures(variant, run.metrics, nil)}
          endpoints = result.totals.fetch(variant).tally.by_endpoint.keys.sort
          return found if endpoints.size == 1

          mean = [Metric.fetch("mean_ms")]
          endpoints.each do |index|
            found["#{name}: #{run.endpoints.fetch(index)}"] = measures(variant, mean, index)
          end
          found
        end

        #: (Integer, Array[Metric], Integer?) -> measures
        def measures(variant, metrics, endpoint)
          found = {} #: measures
          metrics.each do |metric|
            value = result.totals.fetch(variant).value(metric, endpoint)
            next unless value&.finite?

            slug, factor = slug_and_factor(metric)
            figures = with_bounds(value.to_f, round_values(variant, metric, endpoint))
            found[slug] = figures.transform_values { |figure| (figure * factor).round(6).to_f }
          end
          found
        end

        #: (Metric) -> [String, Float]
        def slug_and_factor(metric) = BUILT_IN[metric.name] || [metric.name.tr("_", "-"), 1.0]

        # Rounds under a steady load are left out: each has another load, so they are no repeats.
        #
        #: (Integer, Metric, Integer?) -> Array[Float]
        def round_values(variant, metric, endpoint)
          repeats = run.measurements(variant).select { |part| part.load.to_h.empty? }
          repeats.filter_map { |part| part.value(metric, endpoint) }.select(&:finite?)
        end

        # The bounds are the lowest and the highest round.
        #
        #: (Float, Array[Float]) -> Hash[String, Float]
        def with_bounds(value, rounds)
          return {"value" => value} if rounds.size < 2

          all = [value, *rounds]
          {"value" => value, "lower_value" => all.min.to_f, "upper_value" => all.max.to_f}
        end
      end
    end
  end
end
