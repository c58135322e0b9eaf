# frozen_string_literal: true

module Paceline
  module History
    # A stopping policy: until it is clear whether a commit is like the good end or like the bad one.
    # That takes two rounds where they are far apart, and more where the commit lies near the middle.
    class UntilPlaced
      FEWEST = 2
      MOST = 10

      # Odds of 50 to 1. More would be of no use, as no step is trusted further.
      CLEAR = Math.log(50)

      # @rbs @gap: Float
      # @rbs @spread: Float

      # `ends` is the bad end against the good one.
      #
      #: (Stats::Verdict) -> void
      def initialize(ends)
        @gap = Math.log(1 + ends.change)
        @spread = [ends.spread, @gap.abs / 20].max
      end

      # The log of the odds that it is like the bad end. The spread is the ends', or its own if that is larger.
      #
      #: (Stats::Verdict) -> Float
      def evidence(verdict)
        spread = [@spread, verdict.spread].max
        verdict.rounds * @gap * (Math.log(1 + verdict.change) - @gap / 2) / (spread * spread)
      end

      #: (Report::Result) -> Integer
      def rounds_left(result)
        clear = result.comparisons.primary.all? { |comparison| evidence(comparison.verdict).abs >= CLEAR }
        [FEWEST - result.rounds, (clear || result.rounds >= MOST) ? 0 : 1].max
      end

      #: (Report::Result) -> Array[String]
      def dropped(result) = []
    end
  end
end
