# frozen_string_literal: true

module Paceline
  module History
    # Cuts a series of values into stretches that each have one level, by binary segmentation.
    class Levels
      # The search also uses windows of these widths, to find a change that was soon undone.
      WINDOWS = [4, 32, 256].freeze #: Array[Integer]

      # The smallest standard error that a commit can have, even if its rounds agree exactly.
      FLOOR = 0.0005

      attr_reader :values #: Array[Float]
      attr_reader :weights #: Array[Float]

      # @rbs @mass: Array[Float]
      # @rbs @sums: Array[Float]
      # @rbs @least_gain: Float
      # @rbs @freedom: Float

      # `errors` are the values' standard errors, each from about that many `rounds`.
      # `alpha` is the chance of a false cut.
      #
      #: (Array[Float], Array[Float], rounds: Integer, alpha: Float) -> void
      def initialize(values, errors, rounds:, alpha:)
        @values = values
        freedom = [rounds - 1, 1].max
        noise = noise(errors, freedom)
        @weights = errors.map { |error| 1 / ((error > noise) ? error * error : noise * noise) }
        @mass = running_sums(weights)
        @sums = running_sums(values.map.with_index { |value, index| value * weights.fetch(index) })
        @freedom = [0.6 * freedom * (values.size - 1), freedom.to_f].max
        @least_gain = least_gain(alpha / values.size, freedom * (values.size - 1))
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
        refine(edges.sort)[1...-1].to_a
      end

      # How many standard errors a 95% interval reaches each way. It is within 2% of Student's t.
      #
      #: () -> Float
      def reach
        [3.0, 2.556, 2.823, 2.372, 1.96].inject(0.0) { |sum, term| sum / @freedom + term }
      end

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
        at_cut = @sums.fetch(cut)
        gap = (@sums.fetch(to) - at_cut) / right - (at_cut - @sums.fetch(from)) / left
        gap * gap * left * right / (left + right)
      end

      private

      # The gain that a cut needs. The noise is an estimate too, so this is about the square of a
      # quantile of Student's t. A median uses only some of the degrees of freedom, and two rounds
      # of one commit can agree by luck.
      #
      #: (Float, Integer) -> Float
      def least_gain(chance, freedom)
        used = (freedom == 1) ? 1.0 : [0.6 * freedom, 3.0].max
        1.2 * used * (Math.exp(-2 * Math.log(chance) / used) - 1)
      end

      # The usual error of one value. The median of the errors is too small, by Wilson and
      # Hilferty's factor. Neighbours also differ for reasons that rounds do not show, such as
      # another CI runner.
      #
      #: (Array[Float], Integer) -> Float
      def noise(errors, freedom)
        known = errors.select(&:positive?)
        bias = Math.sqrt((1 - 2.0 / (9 * freedom))**3)
        usual = known.empty? ? 0.0 : Stats::Summary.median(known) / bias
        return [usual, FLOOR].max if values.size < 8

        gaps = Array.new(values.size - 1) { |index| values.fetch(index + 1) - values.fetch(index) }
        centre = Stats::Summary.median(gaps)
        deviation = 1.4826 * Stats::Summary.median(gaps.map { |gap| (gap - centre).abs })
        [usual, deviation / Math.sqrt(2), FLOOR].max
      end

      #: (Array[Float]) -> Array[Float]
      def running_sums(terms)
        terms.each_with_object([0.0]) { |term, sums| sums << sums.fetch(-1) + term }
      end

      #: (Integer, Integer) -> Integer?
      def cut(from, to)
        found, gain = best(from, to)
        return found if gain > @least_gain

        WINDOWS.select { |width| width < to - from }.each do |width|
          from.step(to - 2, width - 1) do |start|
            found, gain = best(start, [start + width, to].min)
            return found if gain > @least_gain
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

      # Moves each cut to its best place now that its neighbours are known, or drops it.
      #
      #: (Array[Integer]) -> Array[Integer]
      def refine(edges)
        2.times do
          kept = [0]
          edges.drop(2).each do |to|
            found, gain = best(kept.fetch(-1), to)
            kept << found if gain > @least_gain
          end
          edges = kept << values.size
        end
        edges
      end
    end
  end
end
