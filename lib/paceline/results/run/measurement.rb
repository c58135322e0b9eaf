# frozen_string_literal: true

module Paceline
  module Run
    # What one variant did in one round, or in several, as metrics.
    class Measurement
      SUMMED = %w[
        slices done busy_s tail_s wall_s working_cpu_s resting_cpu_s generator_cpu_s
        allocations minor_gcs major_gcs gc_ms missing_gc_s
        warmup_requests warmup_s
      ].freeze #: Array[String]

      # A rate some 5% above what a server can do lengthens its queue by this share of the time that passes.
      QUEUE_GROWTH = 0.04
      LATE_MS = 10.0

      attr_reader :record #: Hash[String, untyped]
      attr_reader :tally #: Tally

      # Several rounds as one. The first boot fills caches, hence the median.
      #
      #: (Array[Measurement]) -> Measurement
      def self.pool(parts)
        return new({}, Tally.new) if parts.empty?

        values = ->(key) { parts.filter_map { |part| part.record[key] } } #: ^(String) -> Array[untyped]
        memory, startup, cold = %w[memory_mb startup_s cold_startup_s].map(&values).map { |found| found unless found.empty? }
        record = SUMMED.to_h { |key| [key, values.call(key).reduce(:+)] }.merge(
          "parts" => parts.size, "observed" => values.call("observed").last, "load" => values.call("load").last,
          "memory_mb" => memory && Stats::Summary.mean(memory), "startup_s" => startup && Stats::Summary.median(startup),
          "cold_startup_s" => cold && Stats::Summary.median(cold),
          "amounts" => values.call("amounts").reduce { |sum, more| sum.merge(more) { |_, left, right| left + right } }
        )
        new(record, parts.each_with_object(Tally.new) { |part, all| all.merge!(part.tally) })
      end

      #: (Hash[String, untyped], Tally) -> void
      def initialize(record, tally)
        @record = record
        @tally = tally
      end

      #: (String) -> Float
      def [](key) = record[key].to_f

      # Nil where it was not measured. Only times are known by endpoint.
      #
      #: (Metric, ?Integer?) -> Float?
      def value(metric, endpoint = nil)
        times = endpoint ? tally.by_endpoint[endpoint] : tally.times
        return unless times&.count&.positive?

        amount = record.dig("amounts", metric.name)
        return per_request(amount) if amount && !endpoint

        case metric.name
        when "geomean_ms" then Stats::Summary.geometric_mean(tally.by_endpoint.values.filter_map(&:mean))
        when "mean_ms" then times.mean
        when "max_ms" then times.max
        when /\Ap(\d+)_ms\z/ then times.percentile($1.to_i)
        when "throughput_rps" then self["done"] / self["busy_s"]
        when "cpu_ms" then per_request(cpu_seconds * 1000) if cpu_seen?
        when "allocations" then record["allocations"]&.then { |count| per_request(count.to_f) }
        else record[metric.name]
        end
      end

      #: () -> Float
      def cpu_seconds = self["working_cpu_s"] + self["resting_cpu_s"]

      # It is not at a URL, nor without /proc, where the clock stands still in every round.
      #
      #: () -> bool
      def cpu_seen? = !record.dig("observed", "url") && (cpu_seconds.positive? || !record.key?("parts"))

      # The value to compare with another variant's. It is for each step, not each
      # request, or a variant could lower its mean by adding quick redirects.
      #
      #: (Metric, Integer?) -> Float?
      def comparable(metric, endpoint)
        steps = tally.counts[:served] - tally.counts[:redirected]
        found = value(metric, endpoint)
        (found && endpoint.nil? && steps.positive?) ? found * tally.counts[:served].fdiv(steps)**metric.per_request : found
      end

      # The requests of a round's warm-up, and how their mean time compares with that of the timed ones.
      #
      #: () -> Hash[String, untyped]?
      def warmup
        timed = tally.times.mean
        return unless timed && self["warmup_s"].positive?

        {"requests" => (self["warmup_requests"] / [self["parts"], 1.0].max).round,
         "change" => self["warmup_s"] * 1000 / self["warmup_requests"] / timed - 1}
      end

      # The books of a steady load; empty for any other.
      #
      #: () -> Hash[String, untyped]
      def load = record["load"] || {}

      #: () -> Float
      def error_share = per_request(tally.counts[:errors].to_f)

      # Whether every arrival was sent, and no queue grew as the load went on.
      #
      #: () -> bool
      def sustained? = load["unsent"].to_i.zero? && load["backlog_s"].to_f <= [load["span_s"].to_f * QUEUE_GROWTH, 0.02].max

      # Whether the generator had no CPU left, or sent late with connections to spare.
      #
      #: () -> bool
      def generator_bound? = load["busy"].to_f > 0.8 || (!load["capped"] && tally.waits.percentile(90).to_f > LATE_MS)

      #: (Float) -> Float
      def per_request(total) = total / [tally.counts[:served], 1].max
    end
  end
end
