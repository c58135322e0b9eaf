# frozen_string_literal: true

module Paceline
  module Import
    # What run.json holds for imported cohorts: a series of metrics for the verdict,
    # and the figures that Rails Ruby Bench and RSB print.
    class CohortFigures
      REQUEST_PERCENTILES = [0, 1, 5, 10, 50, 90, 95, 99, 100].freeze #: Array[Integer]
      THREAD_PERCENTILES = [0, 10, 50, 90, 100].freeze #: Array[Integer]

      # @rbs @cohorts: Hash[String, Array[ResultFile]]
      # @rbs @settings: Plan::Settings
      # @rbs @series: Hash[String, Array[Hash[String, Float]]]

      # The first cohort is the baseline.
      #
      #: (Hash[String, Array[ResultFile]], Plan::Settings) -> void
      def initialize(cohorts, settings)
        @cohorts = cohorts
        @settings = settings
        @series = cohorts.transform_values { |files| files.map(&:metrics) }
        return if metrics.include?(settings.metric)

        raise InputError.new("Not all of these files hold #{settings.metric}.", code: :bad_file,
          remedy: "Choose from: #{metrics.join(", ")}.")
      end

      #: () -> Run::Record::json
      def plan
        knobs = {} #: Hash[String, String]
        {
          "settings" => @settings.to_h.slice("margin", "confidence", "metric").merge("users" => 1),
          "unit" => "result file", "metrics" => metrics,
          "variants" => @cohorts.keys.map { |name| {"name" => name, "knobs" => knobs} },
          "scenario" => {"endpoints" => ["all"]}
        }
      end

      # By cohort, its settings other than the `named` ones.
      #
      #: (Array[String], Secrets) -> Hash[String, Hash[String, Array[String]]]
      def conditions(named, secrets)
        @cohorts.transform_values do |files|
          found = Conditions.of(files, named)
          found.transform_values { |values| values.map { |value| secrets.command(value) } }
        end
      end

      #: () -> Run::Record::json
      def to_h
        shared = metrics
        series = @series.transform_values { |all| all.map { |values| values.slice(*shared) } }
        tool = @cohorts.values.flatten.fetch(0).tool
        cohorts = @cohorts.transform_values { |files| figures(files) }
        {"paired" => false, "series" => series, "import" => {"tool" => tool, "cohorts" => cohorts}}
      end

      private

      #: () -> Array[String]
      def metrics = @series.values.flatten.map(&:keys).reduce(:&).to_a

      #: (Array[ResultFile]) -> Run::Record::json
      def figures(files)
        requests = Histogram.pool(files.map(&:requests))
        rubies = files.filter_map { _1.facts["RUBY_DESCRIPTION"] || _1.facts["RUBY_VERSION"] }
        {
          "files" => files.map { |file| File.basename(file.path) },
          "requests" => requests.size,
          "errors" => files.sum(&:errors),
          "ruby" => rubies.uniq.join("; "),
          "request_mean_ms" => requests.mean,
          "request_ms" => percentiles(requests, REQUEST_PERCENTILES),
          "thread_s" => percentiles(Histogram.of(files.flat_map(&:threads)), THREAD_PERCENTILES),
          "rate_rps" => percentiles(Histogram.pool(files.map(&:rates)), THREAD_PERCENTILES),
          "throughputs" => files.map(&:throughput),
          "throughput_rps" => summary(files.map(&:throughput)),
          "startup_s" => summary(files.flat_map(&:startups)),
          "memory_mb" => summary(files.filter_map(&:memory_mb))
        }.compact
      end

      #: (Histogram, Array[Integer]) -> Hash[String, Float]?
      def percentiles(values, percents)
        percents.to_h { |percent| ["p#{percent}", values.percentile(percent)] } if values.any?
      end

      #: (Array[Float]) -> Hash[String, Float?]?
      def summary(numbers)
        values = Histogram.of(numbers)
        return unless values.any?

        {"mean" => values.mean, "median" => values.percentile(50), "variance" => values.variance}
      end
    end
  end
end
