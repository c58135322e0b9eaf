# frozen_string_literal: true

module Paceline
  module History
    # The border between two levels, and what kind of change it is.
    class Boundary
      # One explanation is preferred to another only if its squared error is this much smaller.
      EVIDENCE = 6.0

      # A level of this many commits shows whether it has a slope.
      LONG = 6

      # The indexes at which the old level starts, the new one starts, and that one ends.
      attr_reader :from #: Integer
      attr_reader :at #: Integer
      attr_reader :to #: Integer

      # The log ratio of the two levels.
      attr_reader :size #: Float

      # @rbs @levels: Levels
      # @rbs @margin: Float

      #: (Levels, Integer, Integer, Integer, Float) -> void
      def initialize(levels, from, at, to, margin)
        @levels = levels
        @from = from
        @at = at
        @to = to
        @margin = margin
        @size = levels.mean(at, to) - levels.mean(from, at)
      end

      # The standard error of its size.
      #
      #: () -> Float
      def error = Math.sqrt(1 / @levels.mass(from, at) + 1 / @levels.mass(at, to))

      # The indexes at which the new level could start, with almost as good a fit.
      #
      #: () -> Range[Integer]
      def places
        least = @levels.gain(from, at, to) - EVIDENCE
        near = (from + 1...to).select { |index| @levels.gain(from, index, to) >= least }
        near.fetch(0)..near.fetch(-1)
      end

      # The indexes over which the change builds up, if a slope fits clearly better than one jump.
      #
      #: () -> Range[Integer]?
      def ramp
        narrowest = [(2 * size.abs / [@margin, 0.01].max).ceil, 3].max
        widest = to - from - 1
        doublings = Enumerator.produce(narrowest) { |width| 2 * width }
        widths = doublings.take_while { |width| width < widest }
        widths << widest if widest >= narrowest
        jump = @levels.gain(from, at, to)
        gains = {} #: Hash[Range[Integer], Float]
        widths.each do |width|
          start = (at - (width + 1) / 2).clamp(from, to - 1 - width)
          gain = slope_gain(start, width)
          # Where a slope fits far worse, a wider one will too.
          break if gain < jump - 5 * EVIDENCE

          gains[start + 1..start + width] = gain if gain > jump + EVIDENCE
        end
        gains.max_by { |_, gain| gain }&.first
      end

      # Whether it is shown to be one jump of over half the margin: by the two commits beside
      # it, or by two long levels once a trend through both is allowed for.
      #
      #: () -> bool
      def sharp?
        beside = Boundary.new(@levels, at - 1, at, at + 1, @margin)
        shorter = [at - from, to - at].min
        # A large change between two lasting levels is rarely many small ones. It needs less proof.
        proof = (size.abs >= 2 * @margin && shorter >= LONG / 2) ? 1.5 : 3.0
        beyond?(beside.size, proof * beside.error) || (shorter >= LONG && beyond_trend?)
      end

      private

      #: (Integer, Integer) -> Float
      def slope_gain(start, width)
        LeastSquares.new(@levels, from...to) { (_1 - start).fdiv(width).clamp(0.0, 1.0) }.gain
      end

      #: (Float, Float) -> bool
      def beyond?(jump, uncertainty) = (size.positive? ? jump : -jump) - uncertainty > @margin / 2

      #: () -> bool
      def beyond_trend?
        left = LeastSquares.new(@levels, from...at, &:to_f)
        right = LeastSquares.new(@levels, at...to, &:to_f)
        squares = left.squares + right.squares
        apart = right.centre - left.centre
        trend = apart * (left.products + right.products) / squares
        beyond?(size - trend, 3 * Math.sqrt(error * error + apart * apart / squares))
      end
    end
  end
end
