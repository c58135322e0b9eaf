# frozen_string_literal: true

module Paceline
  module History
    # The weighted least-squares fit of a shape to a stretch of values.
    # The block gives the shape's value at an index.
    class LeastSquares
      # The shape's mean, its sum of squares, and its sum of products with the values.
      # Both sums are taken around the means.
      attr_reader :centre #: Float
      attr_reader :squares #: Float
      attr_reader :products #: Float

      #: (Levels, Range[Integer]) { (Integer) -> Float } -> void
      def initialize(levels, indexes)
        level = levels.mean(indexes.begin, indexes.end)
        mass = levels.mass(indexes.begin, indexes.end)
        origin = yield(indexes.begin)
        sum = squares = products = 0.0
        indexes.each do |index|
          own = yield(index) - origin
          weighted = own * levels.weights.fetch(index)
          sum += weighted
          squares += weighted * own
          products += weighted * (levels.values.fetch(index) - level)
        end
        @centre = origin + sum / mass
        @squares = squares - sum * sum / mass
        @products = products
      end

      # How much of the squared error the shape takes away.
      #
      #: () -> Float
      def gain = products * products / squares
    end
  end
end
