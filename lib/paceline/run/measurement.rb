# frozen_string_literal: true

module Paceline
  module Run
    # What one variant did in one round, or in several, as metrics.
    class Measurement
      SUMMED = %w[
        done busy_s tail_s wall_s working_cpu_s resting_cpu_s generator_cpu_s
        allocations minor_gcs major_gcs gc_ms missing_gc_s
        warmup_requests warmup_s
      ].freeze #: Array[String]

      attr_reader :record #: Hash[String, untyped]
      attr_reader :tally #: Tally

      # Several rounds as one. The first boot fills caches, hence the median.
      #
      #: (Array[Measurement]) -> Measurement
      def self.pool(parts)
        return new({}, Tally.new) if parts.empty?

        values = ->(key) { parts.filter_map { |part| part.record[key] } } #: ^(String) -> Array[untyped]
        record = SUMMED.to_h { |key| [key, values.call(key).reduce(:+)] }.merge(
          "parts" => parts.size, "observed" => values.call("observed").last, "memory_mb" => Stats::Summary.mean(values.call("memory_mb")),
          "cold_startup_s" => values.call("cold_startup_s").then { |all| Stats::Summary.median(all) if all.any? },
          "startup_s" => Stats::Summary.median(values.call("startup_s"))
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

        case metric.name
        when "mean_ms" then times.mean
        when "max_ms" then times.max
        when /\Ap(\d+)_ms\z/ then times.percentile($1.to_i)
        when "throughput_rps" then self["done"] / self["busy_s"]
        when "cpu_ms" then per_request((self["working_cpu_s"] + self["resting_cpu_s"]) * 1000)
        when "allocations" then record["allocations"]&.then { |count| per_request(count.to_f) }
        else record[metric.name]
        end
      end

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
      #: () -> Hash[String, Float]?
      def warmup
        timed = tally.times.mean
        return unless timed && self["warmup_s"].positive?

        {"requests" => self["warmup_requests"] / [self["parts"], 1.0].max,
         "change" => self["warmup_s"] * 1000 / self["warmup_requests"] / timed - 1}
      end

      #: (Float) -> Float
      def per_request(total) = total / [tally.counts[:served], 1].max
    end
  end
end
