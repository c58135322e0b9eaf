# frozen_string_literal: true

module Paceline
  module Memory
    # How one part of memory grows with the requests, judged by the later half of a soak.
    class Trend
      BLOCKS = 8

      # Less growth than this over the later half could still be from the warm-up.
      LEAST_GROWTH = 512.0 * 1024

      # @rbs @points: Array[Curve::point]
      # @rbs @tolerance: Float
      # @rbs @alpha: Float
      # @rbs @slopes: Array[Float]?

      # Growth within `tolerance` bytes a request counts as none.
      #
      #: (Array[Curve::point], tolerance: Float, ?confidence: Float) -> void
      def initialize(points, tolerance:, confidence: 0.95)
        @points = points
        @tolerance = tolerance
        @alpha = 1 - confidence
      end

      #: () -> bool
      def known? = since(0.5).size > BLOCKS

      # Bytes a request, over the later half.
      #
      #: () -> Float
      def slope = Stats::Summary.mean(slopes)

      # Readings depend on each other, but the growth of each block does not.
      #
      #: () -> [Float, Float]
      def interval
        spread = Stats::Summary.spread(slopes)
        radius = Stats::Sequence.new(alpha: @alpha).radius(BLOCKS, spread)
        [slope - radius, slope + radius]
      end

      #: () -> bool
      def rising? = slope > @tolerance && interval.first.positive?

      # Whether it rises to the very end, and no slower than before.
      #
      #: () -> bool
      def linear?
        rising? && gain(0.5, 1.0) >= LEAST_GROWTH && slopes.fetch(-1) >= slope * 0.75 && !bends?
      end

      # Whether most of its growth comes in jumps.
      #
      #: () -> bool
      def jumpy? = Curve.fit(Curve.without_jumps(since(0.5))).first < slope / 2

      # Whether growth beyond the tolerance is ruled out, from that share of the soak on.
      # It is tested many times, so it allows four standard errors. It also tests the median
      # step, so that one step down cannot hide a leak.
      #
      #: (?Float) -> bool
      def flat?(from = 0.5)
        points = since(from)
        return false if points.size <= BLOCKS / 2

        fitted, error = Curve.fit(points)
        usual_step = Stats::Summary.median(Curve.steps(points))
        fitted + 4 * error <= @tolerance && usual_step <= @tolerance
      end

      # Whether the later half grew by much less than the earlier one.
      #
      #: () -> bool
      def slowing? = gain(0.5, 1.0) <= gain(0.0, 0.5) * 0.6

      # Whether its growth goes to zero. A leak after a warm-up slows down too, but to a constant.
      # The last three quarters show which it is (Aitken's extrapolation).
      #
      #: () -> bool
      def levelling?
        first, second, third = [gain(0.25, 0.5), gain(0.5, 0.75), gain(0.75, 1.0)]
        return false unless third.positive? && third <= second * 0.7 && second <= first * 0.7

        curve = first + third - 2 * second
        curve.positive? && (first * third - second**2) / curve <= @tolerance * span / 4
      end

      # The bytes still to come, if growth goes on dying away as it has.
      #
      #: () -> Float
      def remaining
        from, middle = levelling? ? [0.5, 0.75] : [0.0, 0.5]
        earlier = gain(from, middle)
        later = gain(middle, 1.0)
        (later.positive? && earlier > later) ? later * later / (earlier - later) : 0.0
      end

      # The growth between two shares of the soak.
      #
      #: (Float, Float) -> Float
      def gain(from, to) = bytes_at(to) - bytes_at(from)

      private

      #: () -> Float
      def span = @points.fetch(-1).first - @points.fetch(0).first

      #: (Float) -> Float
      def requests_at(share) = @points.fetch(0).first + span * share

      #: (Float) -> Array[Curve::point]
      def since(share) = @points.drop_while { |requests, _| requests < requests_at(share) }

      #: (Float) -> Float
      def bytes_at(share)
        wanted = requests_at(share)
        last = @points.size - 1
        index = (@points.index { |requests, _| requests >= wanted } || last).clamp(1, last)
        requests, bytes = @points.fetch(index)
        bytes - Curve.steps(@points[index - 1, 2].to_a).fetch(0) * (requests - wanted)
      end

      #: () -> Array[Float]
      def slopes
        @slopes ||= begin
          points = since(0.5)
          edges = (0..BLOCKS).map { |block| ((points.size - 1.0) * block / BLOCKS).round }
          Curve.steps(edges.map { |index| points.fetch(index) })
        end
      end

      # A cache of random keys slows down gently. With exact readings, a small bend counts.
      #
      #: () -> bool
      def bends?
        points = Curve.without_jumps(since(0.5))
        earlier, error = Curve.fit(points.first(points.size / 2 + 1))
        later, other_error = Curve.fit(points.drop(points.size / 2))
        later < [earlier * 0.85, earlier * 0.98 - 1.5 * Math.hypot(error, other_error)].max
      end
    end
  end
end
