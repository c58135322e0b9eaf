# frozen_string_literal: true

module Paceline
  module Stats
    # The standard error of the difference between the means of two series, and its
    # degrees of freedom. Values that were measured one after the other tend to be
    # alike. Such values count as fewer independent ones.
    class Welch
      # For each series: the variance of its mean, and its degrees of freedom.
      # @rbs @parts: Array[[Float, Float]]

      #: (Array[Array[Float]]) -> void
      def initialize(sides)
        @parts = sides.map do |values|
          count = independent(values)
          [Summary.spread(values).abs2 / count, count - 1]
        end
      end

      #: () -> Float
      def error = Math.sqrt(@parts.sum(0.0, &:first))

      # Satterthwaite's rule. The tiny addition keeps a whole number from being rounded down.
      # It is zero if a series has one value, because one value says nothing about its noise.
      #
      #: () -> Float
      def freedom
        return 0.0 if error.zero? || @parts.any? { |_, own| own <= 0 }

        variance = error * error
        spread = @parts.map { |part, own| part * part / own }.sum(0.0) #: Float
        variance * variance / spread + 1e-9
      end

      private

      # How many independent values a series is worth, from the correlation of neighbours.
      # It is at least four, because so few values can look like a trend by chance.
      #
      #: (Array[Float]) -> Float
      def independent(values)
        mean = Summary.mean(values)
        squares = values.sum(0.0) { |value| (value - mean).abs2 }
        return values.size.to_f if values.size <= 4 || squares < Judge::TIE.abs2

        products = values.each_cons(2).sum(0.0) do |one, other|
          (one.to_f - mean) * (other.to_f - mean)
        end
        correlation = (products / squares).clamp(0.0, 1.0).to_f
        [(1.0 - correlation) / (1.0 + correlation) * values.size, 4.0].max
      end
    end
  end
end
