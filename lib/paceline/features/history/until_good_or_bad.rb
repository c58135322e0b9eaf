# frozen_string_literal: true

module Paceline
  module History
    # A stopping policy: until it is clear whether a commit is like the good end or the bad end.
    # That takes two rounds if the ends are far apart, and more for a commit near the middle.
    class UntilGoodOrBad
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

      # The log of the odds that the commit is like the bad end. It uses the larger of two spreads:
      # the ends' and the commit's.
      #
      #: (Stats::Verdict) -> Float
      def evidence(verdict)
        spread = [@spread, verdict.spread].max
        verdict.rounds * @gap * (Math.log(1 + verdict.change) - @gap / 2) / (spread * spread)
      end

      #: (Report::Result) -> Integer
      def rounds_left(result)
        clear = result.comparisons.primary.all? { |one| evidence(one.verdict).abs >= CLEAR }
        [FEWEST - result.rounds, (clear || result.rounds >= MOST) ? 0 : 1].max
      end

      #: (Report::Result) -> Array[String]
      def dropped(result) = []
    end
  end
end
