# frozen_string_literal: true

module Paceline
  module Load
    # Any number of positive values in bounded memory. The count, the sum and the
    # maximum are exact; percentiles are within 0.05%.
    class Distribution
      BUCKETS_PER_E = 1000.0
      SMALLEST = 1e-9

      attr_reader :count #: Integer
      attr_reader :sum #: Float
      attr_reader :max #: Float
      attr_reader :buckets #: Hash[Integer, Integer]

      #: () -> void
      def initialize
        @count = 0
        @sum = 0.0
        @max = 0.0
        @buckets = Hash.new(0)
      end

      #: (Float) -> void
      def add(value)
        @count += 1
        @sum += value
        @max = value if value > @max
        value = SMALLEST if value < SMALLEST
        @buckets[(Math.log(value) * BUCKETS_PER_E).round] += 1
      end

      #: (Distribution) -> self
      def merge!(other)
        @count += other.count
        @sum += other.sum
        @max = [@max, other.max].max
        other.buckets.each { |bucket, count| @buckets[bucket] += count }
        self
      end

      #: () -> Float?
      def mean = (sum / count if count.positive?)

      # The smallest value that `percent` of the values do not exceed.
      #
      #: (Integer | Float) -> Float?
      def percentile(percent)
        left = (count * percent.to_f / 100).ceil
        bucket = buckets.keys.sort.find { |key| (left -= buckets.fetch(key)) <= 0 }
        [Math.exp(bucket / BUCKETS_PER_E), max].min if bucket
      end
    end
  end
end
