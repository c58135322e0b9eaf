# frozen_string_literal: true

module Paceline
  module Stats
    # The difference between two sets of values that come in kinds, such as the times of several
    # endpoints. Only values of one kind are compared, so the mix of kinds does not matter.
    class Contrast
      # The second set less the first, and its standard error.
      attr_reader :difference #: Float
      attr_reader :error #: Float

      # How many values the difference is worth: the error is the spread over its root.
      attr_reader :size #: Float

      # Each pair has the two sets of one kind.
      #
      #: (Array[[Array[Float], Array[Float]]]) -> void
      def initialize(kinds)
        both = kinds.reject { |first, second| first.empty? || second.empty? }
        @size = both.sum(0.0) { |first, second| weight(first, second) }
        gaps = both.map { |first, second| [weight(first, second), gap(first, second)] }
        @difference = both.empty? ? 0.0 : gaps.sum(0.0) { |pair| pair.reduce(1.0, :*) } / size
        @error = both.empty? ? Float::INFINITY : spread(both) / Math.sqrt(size)
      end

      private

      #: (Array[Float], Array[Float]) -> Float
      def weight(first, second) = (first.size * second.size).fdiv(first.size + second.size).to_f

      #: (Array[Float], Array[Float]) -> Float
      def gap(first, second) = Summary.mean(second) - Summary.mean(first)

      # Of the values around their kind's mean, once the difference is taken out.
      #
      #: (Array[[Array[Float], Array[Float]]]) -> Float
      def spread(kinds)
        squares = kinds.sum(0.0) do |first, second|
          values = first + second.map { |value| value - difference }
          mean = Summary.mean(values)
          values.sum(0.0) { |value| (value - mean)**2 }.to_f
        end
        freedom = kinds.sum { |first, second| first.size + second.size - 1 } - 1
        freedom.positive? ? Math.sqrt(squares / freedom) : Float::INFINITY
      end
    end
  end
end
