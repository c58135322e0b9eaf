# frozen_string_literal: true

module Paceline
  module Stats
    # A confidence sequence for a mean: an interval that holds at every look.
    #
    # It inverts the t-test whose alternative is a Gaussian mixture over the effect
    # size. That test's likelihood ratio is a martingale under the null, so by
    # Ville's inequality it passes 1 / alpha with probability alpha at most, however
    # long one watches.
    class Sequence
      # The mixture's variance. Four suits effects of about two standard deviations.
      VARIANCE = 4.0

      # @rbs @alpha: Float
      # @rbs @precision: Float

      #: (alpha: Float, ?variance: Float) -> void
      def initialize(alpha:, variance: VARIANCE)
        @alpha = alpha
        @precision = 1 / variance
      end

      # Half the interval's width after `count` values whose sample standard
      # deviation is `spread`. It is infinite while they are too few.
      #
      #: (Integer, Float) -> Float
      def radius(count, spread)
        return Float::INFINITY if count < 2

        weight = count + @precision
        threshold = Math.exp((Math.log(weight / @precision) - 2 * Math.log(@alpha)) / count)
        room = weight - threshold * @precision
        return Float::INFINITY unless room.positive?

        spread * Math.sqrt((count - 1.0) / count * weight * (threshold - 1) / room)
      end

      # The likelihood ratio against a mean of zero.
      # Its inverse is a p-value that holds at every look.
      #
      #: (Array[Float]) -> Float
      def evidence(values)
        weight = values.size + @precision
        squares = values.sum(0.0) { |value| value * value }
        return 1.0 if squares.zero?

        unexplained = 1 - values.sum(0.0)**2 / (weight * squares)
        Math.sqrt(@precision / weight) * Math.exp(-values.size / 2.0 * Math.log(unexplained))
      end

      # A coarse timer can give equal values. A tie is believed once the chance that a fair
      # coin shows the same side that many times is below alpha.
      #
      #: (Integer) -> bool
      def tie_believed?(count) = 0.5**(count - 1) <= @alpha
    end
  end
end
