# frozen_string_literal: true

module Paceline
  module Stats
    # The standard error of the difference between the means of two series, and its
    # degrees of freedom. Values that were measured one after the other tend to be
    # alike, and then count as fewer than they are.
    class Welch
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

      # By Satterthwaite's rule, and safe from rounding down. A single value says nothing about its own noise.
      #
      #: () -> Float
      def freedom
        return 0.0 if error.zero? || @parts.any? { |_, own| own <= 0 }

        variance = error * error
        spread = @parts.map { |part, own| part * part / own }.sum(0.0) #: Float
        variance * variance / spread + 1e-9
      end

      private

      # From the correlation of neighbours, but never fewer than four, which any trend could hold.
      #
      #: (Array[Float]) -> Float
      def independent(values)
        mean = Summary.mean(values)
        squares = values.sum(0.0) { |value| (value - mean).abs2 }
        return values.size.to_f if values.size <= 4 || squares < Judge::TIE.abs2

        likeness = (values.each_cons(2).sum(0.0) { |one, other| (one.to_f - mean) * (other.to_f - mean) } / squares).clamp(0.0, 1.0)
        [(1.0 - likeness.to_f) / (1.0 + likeness.to_f) * values.size, 4.0].max
      end
    end
  end
end
