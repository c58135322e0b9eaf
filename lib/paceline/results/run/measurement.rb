# frozen_string_literal: true

module Paceline
  module Run
    # What one variant did in one round, or in several. docs/runs.md describes the keys.
    class Measurement < Record
      SUMMED = %w[
        slices done busy_s tail_s wall_s working_cpu_s resting_cpu_s generator_cpu_s
        allocations minor_gcs major_gcs gc_ms missing_gc_s warmup_requests warmup_s
        call_overhead_cpu_s
      ].freeze #: Array[String]

      # The requests of one round's warm-up, and how their mean time compares with the timed ones'.
      class Warmup < Record
        def requests = required("requests") #: Integer
        def change = required("change") #: Float
      end

      # A request that leaves this much later than planned is late.
      LATE_MS = 10.0

      attr_reader :tally #: Tally

      # The file of its requests. Nil for several rounds, and for measurements made elsewhere.
      attr_reader :requests_path #: String?

      # Several rounds as one. Startup takes the median, because the first boot fills caches.
      #
      #: (Array[Measurement]) -> Measurement
      def self.pool(parts)
        tally = parts.each_with_object(Tally.new) { |part, all| all.merge!(part.tally) }
        return new({}, tally) if parts.empty?

        keys = parts.flat_map { |part| part.to_h.keys }.uniq
        json = keys.to_h do |key|
          values = parts.filter_map { |part| part.raw(key) }
          [key, values.empty? ? nil : combine(key, values)]
        end
        new(json.merge("parts" => parts.size), tally)
      end

      # Nil for a key that only has a meaning in one round.
      #
      #: (String, Array[untyped]) -> untyped
      def self.combine(key, values)
        case key
        when *SUMMED then values.reduce(:+)
        when "observed", "load", "queries" then values.last
        when "memory_mb" then Stats::Summary.mean(values)
        when "startup_s", "cold_startup_s" then Stats::Summary.median(values)
        when "amounts" then values.reduce { |sum, more| sum.merge(more) { |_, a, b| a + b } }
        end
      end
      private_class_method :combine

      #: (Record::json, Tally, ?String?) -> void
      def initialize(json, tally, requests_path = nil)
        @tally = tally
        @requests_path = requests_path
        super(json)
      end

      def name = required("name") #: String
      def group = raw("group") #: Integer?
      def observed = Observation.new(raw("observed")) #: Observation
      def load = SteadyLoad.new(raw("load")) #: SteadyLoad
      def notes = raw("notes").to_a #: Array[Head::note]
      def first_failure = raw("first_failure") #: String?
      def amounts = raw("amounts").to_h #: Hash[String, Float]
      def ages = Age.list(raw("ages")) #: Array[Age]
      def turn_gap = raw("turn_gap") #: [Float, Float]?
      def memory_mb = raw("memory_mb") #: Float?
      def minor_gcs = raw("minor_gcs") #: Integer?
      def major_gcs = raw("major_gcs") #: Integer?
      def gc_ms = raw("gc_ms")&.to_f #: Float?

      # The file of its extra requests, if its round sent any.
      #
      #: () -> String?
      def extra_path
        path = requests_path&.sub(/\.requests\z/, ".extra.requests")
        path if path && File.exist?(path)
      end

      # The name of its file in `profiles/`, in a round that was profiled.
      def profile = raw("profile") #: String?

      # Each row has the requests so far, the megabytes, minor GCs, major GCs and GC milliseconds.
      def timeline = raw("timeline").to_a #: Array[Array[(Integer | Float)?]]

      # These are zero where they were not measured.
      def slices = raw("slices").to_i #: Integer
      def warmup_requests = raw("warmup_requests").to_i #: Integer
      def done = raw("done").to_f #: Float
      def busy_s = raw("busy_s").to_f #: Float
      def wall_s = raw("wall_s").to_f #: Float
      def tail_s = raw("tail_s").to_f #: Float
      def warmup_s = raw("warmup_s").to_f #: Float
      def working_cpu_s = raw("working_cpu_s").to_f #: Float
      def resting_cpu_s = raw("resting_cpu_s").to_f #: Float
      def generator_cpu_s = raw("generator_cpu_s").to_f #: Float
      def call_overhead_cpu_s = raw("call_overhead_cpu_s").to_f #: Float
      def missing_gc_s = raw("missing_gc_s").to_f #: Float
      def cpu_seconds = working_cpu_s + resting_cpu_s #: Float

      # True if it went on working between its turns.
      def restless? = !!raw("restless") #: bool

      # Nil where it was not measured. Only times are known by endpoint.
      #
      #: (Metric, ?Integer?) -> Float?
      def value(metric, endpoint = nil)
        times = endpoint ? tally.by_endpoint[endpoint] : tally.times
        return unless times&.count&.positive?

        amount = amounts[metric.name]
        return per_request(amount) if amount && !endpoint

        case metric.name
        when "geomean_ms"
          Stats::Summary.geometric_mean(tally.by_endpoint.values.filter_map(&:mean))
        when "mean_ms" then endpoint ? times.mean : tally.mean
        when "max_ms" then times.max
        when /\Ap(\d+)_ms\z/ then times.percentile($1.to_i)
        when "throughput_rps" then done / busy_s
        when "cpu_ms" then per_request((cpu_seconds - call_overhead_cpu_s) * 1000) if cpu_seen?
        when "allocations" then per_request(raw("allocations").to_f) if raw("allocations")
        else raw(metric.name)
        end
      end

      # CPU time cannot be seen at a URL. Without /proc it is zero in every round.
      #
      #: () -> bool
      def cpu_seen? = !observed.url && (cpu_seconds.positive? || !raw("parts"))

      # The value to compare with another variant's. It is for each step, not each
      # request. Otherwise a variant could lower its mean by adding quick redirects.
      #
      #: (Metric, Integer?) -> Float?
      def comparable(metric, endpoint)
        found = value(metric, endpoint)
        served = tally.counts[:served]
        steps = served - tally.counts[:redirected]
        return found unless found && endpoint.nil? && steps.positive?

        found * served.fdiv(steps)**metric.per_request
      end

      #: () -> Warmup?
      def warmup
        timed_ms = tally.times.mean
        return unless timed_ms && warmup_s.positive?

        each_round = warmup_requests.fdiv(raw("parts") || 1).round
        change = warmup_s * 1000 / warmup_requests / timed_ms - 1
        Warmup.new({"requests" => each_round, "change" => change})
      end

      def error_share = per_request(tally.counts[:errors].to_f) #: Float
      def sustained? = load.sustained? #: bool

      # True if the generator had no CPU left, or sent late although it had free connections.
      #
      #: () -> bool
      def generator_bound?
        load.busy > 0.8 || (!load.capped? && tally.waits.percentile(90).to_f > LATE_MS)
      end

      #: (Float) -> Float
      def per_request(total) = total / [tally.counts[:served], 1].max
    end
  end
end
