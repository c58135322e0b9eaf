# frozen_string_literal: true

module Paceline
  module Import
    # Imported cohorts: the verdict, and then the figures by their authors' definitions.
    class Result < Report::Result
      TITLES = {
        "request_ms" => "request time (ms)", "thread_s" => "time of a load thread (s)",
        "rate_rps" => "sampled rate (req/s)", "throughput_rps" => "throughput (req/s)",
        "startup_s" => "start-up (s)", "memory_mb" => "final memory of one process (MB)"
      }.freeze #: Hash[String, String]

      # RSB's own analysis stops at this share of errors.
      TOLERATED = 0.0001

      UNPAIRED = "The cohorts were not measured together, so they are compared as unpaired. " \
        "Unless their runs took turns, a change in the machine between them " \
        "looks like a change in the code."

      #: () -> Array[String]
      def sentences
        return super if names.size > 1

        rate = Figures.number(cohort(0).figures("throughput_rps")["median"])
        median = Figures.number(cohort(0).figures("request_ms")["p50"])
        ["#{names.first} serves #{rate} requests a second, " \
          "and the median request takes #{median} ms. A verdict needs a second cohort."]
      end

      #: () -> Array[Table]
      def tables
        own = TITLES.filter_map { |key, title| figures(key, title) }
        (names.size > 1) ? super + own : own
      end

      #: () -> Array[String]
      def footnotes
        return [] unless names.size > 1

        ["The verdict takes one value from each result file; " \
          "the tables by cohort pool the files' requests."]
      end

      #: () -> Array[String]
      def observed
        names.each_with_index.map do |name, variant|
          own = cohort(variant)
          counts = [Figures.count(own.files.size, "file"), Figures.count(own.requests, "request")]
          "#{name}: #{[*counts, own.ruby].reject(&:empty?).join(", ")}"
        end
      end

      #: () -> String
      def extent = "#{super} of #{stored.tool}"

      #: (Integer) -> Integer
      def errors(variant) = cohort(variant).errors

      #: (Report::Comparison) -> String?
      def doubt(comparison) = conditions.doubt(names.fetch(comparison.variant)) || super

      # A few errors in millions of requests are too few to make a cohort look faster.
      #
      #: (Integer, Integer, Report::Comparison) -> String?
      def advantage(one, other, comparison)
        worse = error_share(one) > error_share(other) + TOLERATED
        "requests to #{names.fetch(one)} failed" if worse
      end

      #: () -> Array[[String, String]]
      def warnings
        failing = names.each_index.select { |variant| error_share(variant) > TOLERATED }
        found = failing.map do |variant|
          count = Figures.count(errors(variant), "request")
          message = "#{count} to #{names.fetch(variant)} failed, and a failure is often quick."
          ["failed_requests", message]
        end #: Array[[String, String]]
        found << ["unpaired", UNPAIRED] if names.size > 1
        conditions.warnings.each { |message| found << ["settings_differ", message] }
        found + super
      end

      private

      #: () -> Conditions
      def conditions = Conditions.new(run.head.raw("conditions"))

      #: () -> Stored
      def stored = Stored.new(run.head.raw("import"))

      #: (Integer) -> Stored::Cohort
      def cohort(variant) = stored.cohort(names.fetch(variant))

      #: (Integer) -> Float
      def error_share(variant) = errors(variant).fdiv(cohort(variant).requests)

      #: (String, String) -> Table?
      def figures(key, title)
        found = names.to_h { |name| [name, stored.cohort(name).figures(key)] }
        found.reject! { |_, values| values.empty? }
        columns = found.values.first&.keys or return

        rows = found.map { |name, values| [name, *columns.map { Cell::Number.new(values[_1]) }] }
        Table.new([title, *columns], rows, title: "Summary of #{title}")
      end

      # The metrics are pooled over the files, as Rails Ruby Bench and RSB print them.
      #
      #: (Integer) -> Hash[String, untyped]
      def variant_hash(variant)
        own = cohort(variant)
        times = {"p50_ms" => "p50", "p95_ms" => "p95", "p99_ms" => "p99", "max_ms" => "p100"}
          .transform_values { |key| own.figures("request_ms")[key] }
        means = {"mean_ms" => own.request_mean_ms, "startup_s" => own.figures("startup_s")["mean"]}
        pooled = times.merge(means).compact.transform_values { |value| Figures.rounded(value) }
        usual = super
        usual.merge("requests" => own.requests, "endpoints" => [], "figures" => own.to_h,
          "metrics" => usual.fetch("metrics").merge(pooled))
      end
    end
  end
end
