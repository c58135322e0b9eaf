# frozen_string_literal: true

module Paceline
  module Run
    # The sums of many requests: of one variant in a round, or in all rounds.
    class Tally
      # The milliseconds of the timed requests, in all and by endpoint.
      attr_reader :times #: Load::Distribution
      attr_reader :by_endpoint #: Hash[Integer, Load::Distribution]

      # The bytes of the timed responses, by endpoint.
      attr_reader :bytes #: Hash[Integer, Integer]

      # `served` are the requests of timed slices with their ramps, `redirected`
      # those of them that a redirect led to, and `errors` the failures of any phase.
      attr_reader :counts #: Hash[Symbol, Integer]

      # The milliseconds by which timed requests left later than planned.
      attr_reader :waits #: Load::Distribution

      # For requests that had a planned start, the milliseconds from the real one.
      attr_reader :service #: Load::Distribution

      # The failures of any phase, by kind, by endpoint, and by status where that was the reason.
      attr_reader :failures #: Hash[[Symbol, Symbol | Integer | nil], Integer]

      # A failure is often quick. So that it cannot pass for speed, it counts as
      # the round's slowest request, which takes a second pass to know.
      #
      #: (String) -> Tally
      def self.read(path)
        tally = new
        failed = false #: bool
        Load::RequestLog.each_group(path) { |like, times, waits, bytes| like.ok? ? tally.add(like, times, waits, bytes) : failed = true }
        slowest = tally.by_endpoint.values.map(&:max).max.to_f
        if failed
          Load::RequestLog.each_group(path) do |like, times, waits, bytes|
            tally.add(like, times.map { |time| [time, slowest].max }, waits, bytes) unless like.ok?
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
        @bytes = Hash.new(0)
        @counts = Hash.new(0)
        @failures = Hash.new(0)
      end

      # Adds a group of RequestLog.each_group, to all but `times`.
      #
      #: (Load::Sample, Array[Float], Array[Float], Integer) -> void
      def add(like, milliseconds, waited, size)
        count_failures(like, milliseconds.size) unless like.ok?
        return unless like.phase == :timed || like.phase == :ramp

        counts[:served] += milliseconds.size
        counts[:redirected] += milliseconds.size if like.redirected
        return unless like.phase == :timed

        own = endpoint(like.endpoint)
        milliseconds.each { |time| own.add(time) }
        bytes[like.endpoint] += size
        add_waits(milliseconds, waited) if waited.max.to_f.positive?
      end

      #: (Tally) -> self
      def merge!(other)
        times.merge!(other.times)
        waits.merge!(other.waits)
        service.merge!(other.service)
        other.by_endpoint.each { |index, more| endpoint(index).merge!(more) }
        other.bytes.each { |index, more| bytes[index] += more }
        other.counts.each { |name, more| counts[name] += more }
        other.failures.each { |key, more| failures[key] += more }
        self
      end

      private

      #: (Load::Sample, Integer) -> void
      def count_failures(like, count)
        counts[:errors] += count
        failures[[:kind, like.failure]] += count
        failures[[:endpoint, like.endpoint]] += count
        failures[[:status, like.status]] += count if like.failure == :status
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
