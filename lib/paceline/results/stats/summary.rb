# frozen_string_literal: true

module Paceline
  module Stats
    # Mean, spread, skew and median of a few numbers.
    module Summary
      #: (Array[Float]) -> Float
      def self.mean(values) = values.sum(0.0) / values.size

      #: (Array[Float]) -> Float
      def self.geometric_mean(values) = Math.exp(mean(values.map { |value| Math.log(value) }))

      # The sample standard deviation.
      #
      #: (Array[Float]) -> Float
      def self.spread(values)
        return 0.0 if values.size < 2

        centre = mean(values)
        squares = values.sum(0.0) { |value| (value - centre) * (value - centre) }
        Math.sqrt(squares / (values.size - 1))
      end

      # The standard deviation that the values would have without their outliers.
      #
      #: (Array[Float]) -> Float
      def self.usual_spread(values)
        centre = median(values)
        1.4826 * median(values.map { |value| (value - centre).abs })
      end

      # The sample skewness: positive where the long tail is above the mean.
      #
      #: (Array[Float]) -> Float
      def self.skew(values)
        centre = mean(values)
        width = spread(values)
        return 0.0 if values.size < 3 || width < Judge::TIE

        cubes = values.sum(0.0) do |value|
          distance = (value - centre) / width
          distance * distance * distance
        end
        cubes * values.size / ((values.size - 1) * (values.size - 2))
      end

      #: (Array[Float]) -> Float
      def self.median(values)
        sorted = values.sort
        (sorted.fetch((sorted.size - 1) / 2) + sorted.fetch(sorted.size / 2)) / 2
      end
    end
  end
end
