# frozen_string_literal: true

module Paceline
  module Run
    # The sums of many requests: of one variant in a round, or in all rounds.
    class Tally
      # The milliseconds of the timed requests, in all and by endpoint.
      attr_reader :times #: Stats::Distribution
      attr_reader :by_endpoint #: Hash[Integer, Stats::Distribution]

      # The bytes of the timed responses, by endpoint.
      attr_reader :bytes #: Hash[Integer, Integer]

      # `served` are the requests of timed slices with their ramps, `redirected`
      # those of them that a redirect led to, and `errors` the failures of any phase.
      attr_reader :counts #: Hash[Symbol, Integer]

      # The milliseconds by which timed requests left later than planned.
      attr_reader :waits #: Stats::Distribution

      # A failure is often quick. So that it cannot pass for speed, it counts as
      # the round's slowest request.
      #
      #: (String) -> Tally
      def self.read(path)
        tally = new
        failed = [] #: Array[Sample]
        RequestLog.each(path) { |sample| sample.ok? ? tally.add(sample, sample.seconds * 1000) : failed << sample }
        slowest = tally.times.max
        failed.each { |sample| tally.add(sample, [sample.seconds * 1000, slowest].max) }
        tally
      end

      #: () -> void
      def initialize
        @times = Stats::Distribution.new
        @waits = Stats::Distribution.new
        @by_endpoint = {}
        @bytes = Hash.new(0)
        @counts = Hash.new(0)
      end

      #: (Sample, Float) -> void
      def add(sample, milliseconds)
        counts[:errors] += 1 unless sample.ok?
        return unless sample.phase == :timed || sample.phase == :ramp

        counts[:served] += 1
        counts[:redirected] += 1 if sample.redirected
        return unless sample.phase == :timed

        times.add(milliseconds)
        waits.add(sample.wait * 1000) if sample.wait.positive?
        endpoint(sample.endpoint).add(milliseconds)
        bytes[sample.endpoint] += sample.bytes
      end

      #: (Tally) -> self
      def merge!(other)
        times.merge!(other.times)
        waits.merge!(other.waits)
        other.by_endpoint.each { |index, more| endpoint(index).merge!(more) }
        other.bytes.each { |index, more| bytes[index] += more }
        other.counts.each { |name, more| counts[name] += more }
        self
      end

      private

      #: (Integer) -> Stats::Distribution
      def endpoint(index) = (by_endpoint[index] ||= Stats::Distribution.new)
    end
  end
end
