# frozen_string_literal: true

module Paceline
  module Report
    # Times in bins that end at 1, 2, 5, 10 and so on.
    class Histogram
      EDGES = (-3..9).flat_map do |power|
        [1, 2, 5].map { |digit| "#{digit}e#{power}".to_f }
      end.freeze #: Array[Float]

      # Each bin's upper edge in milliseconds, and its count. Empty bins at the ends are left out.
      attr_reader :bins #: Array[[Float, Integer]]

      #: (Load::Distribution) -> void
      def initialize(times)
        counts = Hash.new(0) #: Hash[Integer, Integer]
        times.buckets.each do |bucket, count|
          value = Math.exp(bucket / Load::Distribution::BUCKETS_PER_E)
          counts[EDGES.bsearch_index { |edge| edge >= value } || EDGES.size - 1] += count
        end
        first, last = counts.keys.minmax
        @bins = (first && last) ? (first..last).map { |bin| [EDGES.fetch(bin), counts[bin]] } : []
      end

      #: () -> Table
      def table
        most = bins.map(&:last).max.to_i
        rows = bins.map do |edge, count|
          bar = Cell::Bar.new(Rational(count, most))
          [Cell::Number.new(edge, :exact), Cell::Count.new(count), bar]
        end
        Table.new(["up to (ms)", "requests", "histogram"], rows, title: "Histogram of times")
      end
    end
  end
end
