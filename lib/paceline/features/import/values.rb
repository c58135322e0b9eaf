# frozen_string_literal: true

module Paceline
  module Import
    # Numbers, each with how often it came up, and their figures as the predecessors define them.
    class Values
      attr_reader :counts #: Hash[Float, Integer]
      attr_reader :size #: Integer

      # @rbs @sorted: Array[Float]?

      #: (Array[Float]) -> Values
      def self.of(numbers) = new(numbers.tally)

      #: (Array[Values]) -> Values
      def self.pool(parts)
        new(parts.each_with_object(Hash.new(0)) { |part, all| part.counts.each { |value, count| all[value] += count } })
      end

      #: (Hash[Float, Integer]) -> void
      def initialize(counts)
        @counts = counts
        @size = counts.values.sum
      end

      #: () -> bool
      def any? = size.positive?

      #: () -> Float
      def mean = counts.sum(0.0) { |value, count| value * count } / size

      # Of a sample, so divided by one less than their number.
      #
      #: () -> Float?
      def variance = mean.then { |centre| counts.sum(0.0) { |value, count| (value - centre)**2 * count } / (size - 1) if size > 1 }

      # It lies between two values, in proportion, at that share of the way from the first to the last.
      #
      #: (Integer) -> Float
      def percentile(percent)
        place, part = (percent * (size - 1)).divmod(100)
        below = at(place)
        part.zero? ? below : below + (at(place + 1) - below) * part / 100
      end

      private

      #: (Integer) -> Float
      def at(place) = sorted.find { |value| (place -= counts.fetch(value)).negative? }.to_f

      #: () -> Array[Float]
      def sorted = (@sorted ||= counts.keys.sort)
    end
  end
end
