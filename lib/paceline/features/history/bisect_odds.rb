# frozen_string_literal: true

module Paceline
  module History
    # How likely each commit of a line is to be the culprit. Place 0 is the good end.
    # No step rules a commit out completely, so the search can recover from a misleading step.
    class BisectOdds
      # The chance that a step, however clear, points the wrong way.
      MISLED = 0.02

      # @rbs @weights: Array[Float]
      # @rbs @skipped: Array[Integer]

      # `last` is the place of the bad end.
      #
      #: (Integer) -> void
      def initialize(last)
        @weights = [0.0] + Array.new(last, 1.0 / last)
        @skipped = []
      end

      # `evidence` is the log of the odds that the commit at `place` is already bad.
      #
      #: (Integer, Float) -> void
      def learn(place, evidence)
        bad = MISLED + (1 - 2 * MISLED) / (1 + Math.exp(-evidence))
        reweigh { |other| (other <= place) ? bad : 1 - bad }
      end

      # These two were compared directly, and the change is not between them.
      #
      #: (Integer, Integer) -> void
      def rule_out(before, after)
        reweigh { |other| other.between?(before + 1, after) ? MISLED : 1.0 }
      end

      #: (Integer) -> void
      def skip(place)
        @skipped << place
      end

      # The two measurable neighbours that most likely have the change between them, and the chance.
      #
      #: () -> [Integer, Integer, Float]
      def suspect
        stretches = measurable.each_cons(2).map do |before, after|
          [before.to_i, after.to_i, @weights[before.to_i + 1..after].to_a.sum(0.0)]
        end #: Array[[Integer, Integer, Float]]
        stretches.max_by(&:last) or raise "a line has two ends"
      end

      # The measurable commit that splits the odds most evenly, if there is one.
      #
      #: () -> Integer?
      def middle
        sums = [0.0]
        @weights.each { |weight| sums << sums.fetch(-1) + weight }
        measurable[1...-1].to_a.min_by { |place| (sums.fetch(place + 1) - 0.5).abs }
      end

      private

      #: () -> Array[Integer]
      def measurable = @weights.each_index.to_a - @skipped

      #: () { (Integer) -> Float } -> void
      def reweigh
        weights = @weights.each_with_index.map { |weight, place| weight * yield(place) }
        total = weights.sum(0.0) #: Float
        @weights = weights.map { |weight| weight / total }
      end
    end
  end
end
