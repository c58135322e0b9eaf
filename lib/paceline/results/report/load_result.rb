# frozen_string_literal: true

module Paceline
  module Report
    # What a steady load found: times by endpoint, their histogram, and errors by kind.
    class LoadResult < Result
      PERCENTILES = [50, 90, 95, 99, 99.9].freeze #: Array[Integer | Float]
      REASON_WIDTH = 80

      # The keys of a round's `load` that the JSON shows.
      LOAD_KEYS = %w[
        users rate seconds planned unsent unfinished retries slow_requests
      ].freeze #: Array[String]

      #: (Run::Folder) -> void
      def initialize(run)
        super
        @comparisons = Comparisons.new(run, [])
      end

      #: () -> Array[String]
      def sentences
        return ["The load did not finish, so there is no result."] if rounds.zero?

        ["#{total.load.rate ? "At" : "With"} #{total.load}, #{futile?(total) ? failure : success}"]
      end

      #: () -> Array[Table]
      def tables
        return [] if rounds.zero?

        [times_table, Histogram.new(total.tally.times).table, errors_table].reject(&:empty?)
      end

      #: () -> Array[[String, String]]
      def warnings = LoadWarnings.new(self).to_a(LoadWarnings::CHECKS)

      #: () -> Array[String]
      def footnotes
        return [] unless rounds.positive? && errors(0).positive?

        ["In the times, a failed request counts as the slowest one."]
      end

      # True if actions failed and none finished. A count of requests cannot show this, because
      # the redirects and steps before a failure still succeed.
      #
      #: (Run::Measurement) -> bool
      def futile?(part)
        part.tally.counts[:errors].positive? && (part.load.actions_done || part.done).zero?
      end

      private

      #: () -> String
      def failure
        "no action succeeded on #{title(names.fetch(0))}: " \
          "#{Figures.count(errors(0), "request")} failed."
      end

      #: () -> String
      def success
        median, slow = %w[p50_ms p99_ms].map { Figures.number(total.value(Metric.fetch(_1))) }
        failed = "#{Figures.whole(errors(0))} (#{Figures.percent(total.error_share)})"
        "#{title(names.fetch(0))} served #{throughput(total)} requests a second " \
          "(median #{median} ms, p99 #{slow} ms). #{errors(0).zero? ? "None" : failed} failed."
      end

      # A server's name, with the path if only one was asked for.
      #
      #: (String) -> String
      def title(name)
        steps = run.plan.steps
        return name unless run.plan.site? && steps.size == 1

        path = run.endpoints.fetch(steps.fetch(0))[%r{\AGET (/\S+)\z}, 1]
        "#{name}#{path}"
      end

      #: (Run::Measurement) -> Cell::t
      def throughput_cell(part)
        return Cell::Count.new(0) if part.done.zero?

        Cell::Number.new(part.value(Metric.fetch("throughput_rps")))
      end

      #: (Run::Measurement) -> String
      def throughput(part) = CellText.of(throughput_cell(part))

      #: () -> Run::Measurement
      def total = totals.fetch(0)

      #: (Load::Distribution) -> Hash[String, Float?]
      def spread(times)
        percentiles = PERCENTILES.to_h do |percent|
          ["p#{percent.to_s.delete(".")}_ms", times.percentile(percent)]
        end
        all = {"mean_ms" => times.mean}.merge(percentiles, {"max_ms" => times.max})
        all.transform_values { |value| value&.round(4)&.to_f }
      end

      #: (Run::Measurement, Symbol) -> Hash[String, Integer]
      def failures(part, by)
        counts = part.tally.failures.filter_map do |(sort, key), count|
          [key.to_s, count] if sort == by
        end
        counts.sort.to_h
      end

      #: () -> Table
      def times_table
        tally = total.tally
        rows = tally.by_endpoint.sort_by(&:first).map do |index, times|
          times_row(run.endpoints.fetch(index), times, tally.failures[[:endpoint, index]])
        end
        rows << times_row("all", tally.times, errors(0)) if rows.size > 1
        rows << times_row("service time", tally.service, nil) if tally.service.count.positive?
        percentiles = PERCENTILES.map { |percent| "p#{percent}" }
        Table.new(["time (ms)", "requests", "failed", "mean", *percentiles, "max"], rows,
          title: "Response times")
      end

      #: (String, Load::Distribution, Integer?) -> Table::row
      def times_row(label, times, failed)
        counts = [Cell::Count.new(times.count), failed ? Cell::Count.new(failed) : Cell::BLANK]
        [label, *counts, *spread(times).values.map { |value| Cell::Number.new(value) }]
      end

      #: () -> Table
      def errors_table
        statuses = failures(total, :status).map do |status, count|
          ["status #{status}", Cell::Count.new(count), reason("status", status.to_i)]
        end
        others = failures(total, :kind).except("status").map do |kind, count|
          [kind, Cell::Count.new(count), reason(kind)]
        end
        Table.new(%w[error requests first], statuses + others, title: "Failed requests")
      end

      # Why the first such request failed, in one short line.
      #
      #: (String, ?Integer?) -> String
      def reason(kind, status = nil)
        first = total.load.failures.find do |failure|
          failure.kind == kind && (status.nil? || failure.status == status)
        end
        text = first ? first.reason.lines(chomp: true).first.to_s : ""
        (text.size > REASON_WIDTH) ? "#{text[0, REASON_WIDTH - 3]}..." : text
      end

      #: (Integer) -> Hash[String, untyped]
      def variant_hash(variant)
        part = totals.fetch(variant)
        tally = part.tally
        bins = Histogram.new(tally.times).bins
        super.merge(
          "errors_by_kind" => failures(part, :kind), "errors_by_status" => failures(part, :status),
          "latency" => (spread(tally.times) if tally.times.count.positive?),
          "service" => (spread(tally.service) if tally.service.count.positive?),
          "histogram" => bins.map { |edge, count| {"up_to_ms" => edge, "requests" => count} },
          "load" => part.load.to_h.slice(*LOAD_KEYS).merge(
            "sustained" => part.sustained? && !futile?(part),
            "generator_bound" => part.generator_bound?, "generator_cpu_s" => part.generator_cpu_s
          )
        )
      end

      #: (Run::Measurement, Integer, Load::Distribution) -> Hash[String, untyped]
      def endpoint_hash(part, index, times)
        super.merge({"errors" => part.tally.failures[[:endpoint, index]]}, spread(times))
      end
    end
  end
end
