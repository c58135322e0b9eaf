# frozen_string_literal: true

module Paceline
  module Run
    # The sums of many requests: of one variant in a round, or in all rounds.
    class Tally
      # The milliseconds of the timed requests, in all and by endpoint.
      attr_reader :times #: Load::Distribution
      attr_reader :by_endpoint #: Hash[Integer, Load::Distribution]

      # By endpoint: how many of those were extra requests, which `times` does not hold.
      attr_reader :extra #: Hash[Integer, Integer]

      # The bytes of the timed responses, by endpoint.
      attr_reader :bytes #: Hash[Integer, Integer]

      # `served` counts the requests of timed slices and their ramps. `redirected` counts those
      # of them that are redirects or frames. `errors` counts the failures of any phase.
      attr_reader :counts #: Hash[Symbol, Integer]

      # The milliseconds by which timed requests left later than planned.
      attr_reader :waits #: Load::Distribution

      # The milliseconds of the requests that left late, without their wait.
      attr_reader :service #: Load::Distribution

      # The failures of any phase: by kind, by endpoint, and by status if the status was wrong.
      attr_reader :failures #: Hash[[Symbol, Symbol | Integer | nil], Integer]

      # A failure is often quick, and must not look like speed. So it counts as the round's
      # slowest request. That needs a second pass over the file.
      #
      #: (String) -> Tally
      def self.read(path)
        tally = new
        failed = false #: bool
        Load::RequestLog.each_group(path) do |sample, times, waits, bytes|
          sample.ok? ? tally.add(sample, times, waits, bytes) : failed = true
        end
        slowest = tally.by_endpoint.values.map(&:max).max.to_f
        if failed
          Load::RequestLog.each_group(path) do |sample, times, waits, bytes|
            next if sample.ok?

            tally.add(sample, times.map { |time| [time, slowest].max }, waits, bytes)
          end
        end
        tally.by_endpoint.each_value { |times| tally.times.merge!(times) }
        tally
      end

      #: () -> void
      def initialize
        @times = Load::Distribution.new
        @waits = Load::Distribution.new
        @service = Load::Distribution.new
        @by_endpoint = {}
        @extra = Hash.new(0)
        @bytes = Hash.new(0)
        @counts = Hash.new(0)
        @failures = Hash.new(0)
      end

      # Adds a group of requests from RequestLog.each_group. The caller adds them to `times`.
      #
      #: (Load::Sample, Array[Float], Array[Float], Integer) -> void
      def add(sample, milliseconds, waited, size)
        count_failures(sample, milliseconds.size) unless sample.ok?
        return unless sample.phase == :timed || sample.phase == :ramp

        counts[:served] += milliseconds.size
        counts[:redirected] += milliseconds.size if sample.redirected
        return unless sample.phase == :timed

        own = endpoint(sample.endpoint)
        milliseconds.each { |time| own.add(time) }
        bytes[sample.endpoint] += size
        add_waits(milliseconds, waited) if waited.max.to_f.positive?
      end

      #: (Tally) -> self
      def merge!(other)
        times.merge!(other.times)
        waits.merge!(other.waits)
        service.merge!(other.service)
        merge_endpoints(other)
        other.extra.each { |index, more| extra[index] += more }
        other.counts.each { |name, more| counts[name] += more }
        self
      end

      # Adds requests that were sent beyond the scenario's mix. They count for their endpoints.
      #
      #: (Tally) -> self
      def add_extra(other)
        merge_endpoints(other)
        other.by_endpoint.each { |index, more| extra[index] += more.count }
        counts[:errors] += other.counts[:errors]
        self
      end

      # The mean time of the scenario's mix. Extra requests make an endpoint's mean more precise,
      # and add nothing to its weight.
      #
      #: () -> Float?
      def mean
        return times.mean if extra.empty? || times.count.zero?

        sum = by_endpoint.sum(0.0) { |index, own| (own.count - extra[index]) * own.mean.to_f }
        sum / times.count
      end

      private

      #: (Tally) -> void
      def merge_endpoints(other)
        other.by_endpoint.each { |index, more| endpoint(index).merge!(more) }
        other.bytes.each { |index, more| bytes[index] += more }
        other.failures.each { |key, more| failures[key] += more }
      end

      #: (Load::Sample, Integer) -> void
      def count_failures(sample, count)
        counts[:errors] += count
        failures[[:kind, sample.failure]] += count
        failures[[:endpoint, sample.endpoint]] += count
        failures[[:status, sample.status]] += count if sample.failure == :status
      end

      #: (Array[Float], Array[Float]) -> void
      def add_waits(milliseconds, waited)
        waited.each_with_index do |wait, index|
          next unless wait.positive?

          waits.add(wait)
          service.add(milliseconds.fetch(index) - wait)
        end
      end

      #: (Integer) -> Load::Distribution
      def endpoint(index) = (by_endpoint[index] ||= Load::Distribution.new)
    end
  end
end
