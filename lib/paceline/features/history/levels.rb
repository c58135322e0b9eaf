# frozen_string_literal: true

module Paceline
  module History
    # Cuts a series of values into stretches that each have one level, by binary segmentation.
    class Levels
      # Windows of these widths also look for a change that was soon undone, which the whole would hide.
      WINDOWS = [4, 32, 256].freeze #: Array[Integer]

      # No commit is known better than this, however still its rounds were.
      FLOOR = 0.0005

      attr_reader :values #: Array[Float]
      attr_reader :weights #: Array[Float]

      # @rbs @mass: Array[Float]
      # @rbs @sums: Array[Float]
      # @rbs @needed: Float
      # @rbs @freedom: Float

      # `errors` are the values' standard errors, each from about that many `rounds`. `alpha` is the chance of a false cut.
      #
      #: (Array[Float], Array[Float], rounds: Integer, alpha: Float) -> void
      def initialize(values, errors, rounds:, alpha:)
        @values = values
        freedom = [rounds - 1, 1].max
        noise = noise(errors, freedom)
        @weights = errors.map { |error| (error > noise) ? 1 / (error * error) : 1 / (noise * noise) }
        @mass = running(weights)
        @sums = running(Array.new(values.size) { |index| values.fetch(index) * weights.fetch(index) })
        @freedom = [0.6 * freedom * (values.size - 1), freedom.to_f].max
        @needed = needed(alpha / values.size, freedom * (values.size - 1))
      end

      # The indexes at which a new level starts.
      #
      #: () -> Array[Integer]
      def cuts
        edges = [0, values.size]
        open = [[0, values.size]] #: Array[[Integer, Integer]]
        while (stretch = open.pop)
          from, to = stretch
          cut = cut(from, to) or next
          edges << cut
          open.push([from, cut], [cut, to])
        end
        tidy(edges.sort)[1...-1].to_a
      end

      # The standard errors that a 95% interval reaches each way. This series is within 2% of Student's t.
      #
      #: () -> Float
      def reach = [3.0, 2.556, 2.823, 2.372, 1.96].inject(0.0) { |sum, term| sum / @freedom + term }

      # The sum of the weights, which is one over the variance of the mean.
      #
      #: (Integer, Integer) -> Float
      def mass(from, to) = @mass.fetch(to) - @mass.fetch(from)

      #: (Integer, Integer) -> Float
      def mean(from, to) = (@sums.fetch(to) - @sums.fetch(from)) / mass(from, to)

      # The square of the z-score of a change at `cut`.
      #
      #: (Integer, Integer, Integer) -> Float
      def gain(from, cut, to)
        left = @mass.fetch(cut) - @mass.fetch(from)
        right = @mass.fetch(to) - @mass.fetch(cut)
        gap = (@sums.fetch(to) - @sums.fetch(cut)) / right - (@sums.fetch(cut) - @sums.fetch(from)) / left
        gap * gap * left * right / (left + right)
      end

      private

      # The noise is an estimate too, so this is about the square of a quantile of Student's t.
      # A median makes use of only some of the degrees of freedom. Two rounds of one commit can agree by luck.
      #
      #: (Float, Integer) -> Float
      def needed(chance, freedom)
        used = (freedom == 1) ? 1.0 : [0.6 * freedom, 3.0].max
        1.2 * used * (Math.exp(-2 * Math.log(chance) / used) - 1)
      end

      # The usual error of one value. The median of such errors is too small, by Wilson and Hilferty's factor.
      # Neighbours also differ by what rounds do not show, such as another runner.
      #
      #: (Array[Float], Integer) -> Float
      def noise(errors, freedom)
        known = errors.select(&:positive?)
        usual = known.empty? ? 0.0 : Stats::Summary.median(known) / Math.sqrt((1 - 2.0 / (9 * freedom))**3)
        return [usual, FLOOR].max if values.size < 8

        gaps = Array.new(values.size - 1) { |index| values.fetch(index + 1) - values.fetch(index) }
        centre = Stats::Summary.median(gaps)
        [usual, 1.4826 * Stats::Summary.median(gaps.map { |gap| (gap - centre).abs }) / Math.sqrt(2), FLOOR].max
      end

      #: (Array[Float]) -> Array[Float]
      def running(terms) = terms.each_with_object([0.0]) { |term, sums| sums << sums.fetch(-1) + term }

      #: (Integer, Integer) -> Integer?
      def cut(from, to)
        found, gain = best(from, to)
        return found if gain > @needed

        WINDOWS.select { |width| width < to - from }.each do |width|
          from.step(to - 2, width - 1) do |start|
            found, gain = best(start, [start + width, to].min)
            return found if gain > @needed
          end
        end
        nil
      end

      #: (Integer, Integer) -> [Integer, Float]
      def best(from, to)
        found = cut = from
        most = 0.0
        while (cut += 1) < to
          own = gain(from, cut, to)
          next unless own > most

          found = cut
          most = own
        end
        [found, most]
      end

      # A cut that was made before its neighbours were known is moved to its best place, or dropped.
      #
      #: (Array[Integer]) -> Array[Integer]
      def tidy(edges)
        2.times do
          kept = [0]
          edges.drop(2).each do |to|
            found, gain = best(kept.fetch(-1), to)
            kept << found if gain > @needed
          end
          edges = kept << values.size
        end
        edges
      end
    end
  end
end
