# frozen_string_literal: true

module Paceline
  module Import
    # Numbers with their counts. The statistics are defined as in Rails Ruby Bench and RSB.
    class Histogram
      attr_reader :counts #: Hash[Float, Integer]
      attr_reader :size #: Integer

      # @rbs @sorted: Array[Float]?

      #: (Array[Float]) -> Histogram
      def self.of(numbers) = new(numbers.tally)

      #: (Array[Histogram]) -> Histogram
      def self.pool(parts)
        all = {} #: Hash[Float, Integer]
        parts.each { |part| all.merge!(part.counts) { |_, one, other| one + other } }
        new(all)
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

      # The sample variance.
      #
      #: () -> Float?
      def variance
        return if size < 2

        centre = mean
        counts.sum(0.0) { |value, count| (value - centre)**2 * count } / (size - 1)
      end

      # Interpolates linearly between the two nearest values.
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
