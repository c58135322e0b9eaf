# frozen_string_literal: true

module Paceline
  module Memory
    # How some bytes go with the number of requests, judged by the later part of a soak.
    class Trend
      BLOCKS = 8

      # Growth of less than this over the later half could be a few stragglers of the warm-up.
      MATERIAL = 512.0 * 1024

      # @rbs @points: Array[Curve::point]
      # @rbs @tolerance: Float
      # @rbs @alpha: Float
      # @rbs @slopes: Array[Float]?

      # Each point is the requests so far and the bytes. Growth within `tolerance` bytes a request is none.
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

      # Readings build on each other, but the growth from one block to the next does not.
      #
      #: () -> [Float, Float]
      def interval
        radius = Stats::Sequence.new(alpha: @alpha).radius(BLOCKS, Stats::Summary.spread(slopes))
        [slope - radius, slope + radius]
      end

      #: () -> bool
      def rising? = slope > @tolerance && interval.first.positive?

      # Whether it rises to the very end, and no slower than before.
      #
      #: () -> bool
      def linear? = rising? && gain(0.5, 1.0) >= MATERIAL && slopes.fetch(-1) >= slope * 0.75 && !bends?

      # Whether most of its growth comes in jumps.
      #
      #: () -> bool
      def jumpy? = Curve.fit(Curve.without_jumps(since(0.5))).first < slope / 2

      # Whether growth beyond the tolerance is ruled out, from that share of the soak on.
      # It is asked again and again, hence four standard errors. One step down must
      # not hide a leak, hence the median of the steps.
      #
      #: (?Float) -> bool
      def flat?(from = 0.5)
        points = since(from)
        return false if points.size <= BLOCKS / 2

        fitted, error = Curve.fit(points)
        fitted + 4 * error <= @tolerance && Stats::Summary.median(Curve.steps(points)) <= @tolerance
      end

      # Whether the later half grew by much less than the earlier one.
      #
      #: () -> bool
      def slowing? = gain(0.5, 1.0) <= gain(0.0, 0.5) * 0.6

      # Whether its growth dies away. A leak behind a warm-up slows down too, but to a
      # constant, which three quarters in a row give away (Aitken's extrapolation).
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
        earlier, later = levelling? ? [gain(0.5, 0.75), gain(0.75, 1.0)] : [gain(0.0, 0.5), gain(0.5, 1.0)]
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
        index = (@points.index { |requests, _| requests >= wanted } || @points.size - 1).clamp(1, @points.size - 1)
        requests, bytes = @points.fetch(index)
        bytes - Curve.steps(@points[index - 1, 2].to_a).fetch(0) * (requests - wanted)
      end

      #: () -> Array[Float]
      def slopes
        @slopes ||= begin
          points = since(0.5)
          Curve.steps((0..BLOCKS).map { |block| points.fetch(((points.size - 1.0) * block / BLOCKS).round) })
        end
      end

      # A cache of random keys slows down gently, so the more exact the readings, the less of a bend is let pass.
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
