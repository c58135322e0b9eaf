# frozen_string_literal: true

module Paceline
  module Stats
    # Turns values that are paired by round into a verdict.
    class Judge
      # Log ratios that differ by less than this differ only by rounding.
      TIE = 1e-12

      # How far `rounds_needed` looks ahead.
      HORIZON = 10_000

      # The normal distribution's 80th percentile.
      POWER = 0.8416

      # @rbs @sequence: Sequence
      # @rbs @margin: Float
      # @rbs @higher_is_better: bool
      # @rbs @exact: bool

      # `family` is the number of comparisons that share the error rate.
      #
      #: (confidence: Float, margin: Float, ?family: Integer, ?variance: Float,
      #    ?higher_is_better: bool, ?exact: bool) -> void
      def initialize(confidence:, margin:, family: 1, variance: Sequence::VARIANCE,
        higher_is_better: false, exact: false)
        unless confidence > 0 && confidence < 1
          raise ArgumentError, "confidence is #{confidence}; give a fraction such as 0.95"
        end
        unless margin >= 0 && margin < 1
          raise ArgumentError, "margin is #{margin}; give a fraction such as 0.02"
        end

        @sequence = Sequence.new(alpha: (1 - confidence) / family, variance: variance)
        @margin = margin
        @higher_is_better = higher_is_better
        @exact = exact
      end

      #: (Array[Numeric], Array[Numeric], ?Allowance) -> Verdict
      def paired(baseline, candidate, allowance = Allowance::NONE)
        if baseline.size != candidate.size || baseline.empty?
          raise ArgumentError, "baseline has #{baseline.size} values and " \
            "candidate has #{candidate.size}; give one of each for every round"
        end

        pairs = logs("candidate", candidate).zip(logs("baseline", baseline))
        ratios, allowance = allowance.even_out(pairs.map { |after, before| after - before.to_f })
        verdict(Summary.mean(ratios), Summary.spread(ratios), ratios.size,
          skew: Summary.skew(ratios), allowance: allowance)
      end

      # For values that were not measured by turns. This is Welch's comparison, with
      # the sequence's interval in place of Student's.
      #
      #: (Array[Numeric], Array[Numeric]) -> Verdict
      def unpaired(baseline, candidate)
        if baseline.empty? || candidate.empty?
          raise ArgumentError, "baseline and candidate each need a value"
        end

        sides = [logs("baseline", baseline), logs("candidate", candidate)]
        rounds = sides.map(&:size).min.to_i
        centre = Summary.mean(sides.fetch(1)) - Summary.mean(sides.fetch(0))
        welch = Welch.new(sides)
        count = (welch.error < TIE) ? rounds : welch.freedom.floor + 1
        verdict(centre, welch.error * Math.sqrt(count), count, shown: rounds)
      end

      # The total number of rounds that would decide the verdict, if its change and
      # spread stayed as they are. Nil if that is more than HORIZON.
      #
      #: (Verdict, ?useful: bool) -> Integer?
      def rounds_needed(so_far, useful: true)
        centre = Math.log(1 + so_far.change)
        (so_far.rounds..HORIZON).bsearch do |rounds|
          later = verdict(centre, so_far.spread, rounds, skew: so_far.skew,
            allowance: so_far.allowance)
          useful ? later.useful? : later.outcome != :undecided
        end
      end

      # The smallest change that so many rounds find four times in five.
      # Nil if they give no interval.
      #
      #: (Integer, Float) -> Float?
      def detectable(rounds, spread)
        radius = @sequence.radius(rounds, spread)
        change = Math.exp(radius + POWER * spread / Math.sqrt(rounds)) - 1
        change if change.finite?
      end

      private

      # The values come from the public API, so they may be anything.
      #
      #: (String, Array[untyped]) -> Array[Float]
      def logs(side, values)
        values.each_with_index.map do |value, index|
          valid = value.is_a?(Numeric) && value.real? && value.finite? && value.positive?
          next Math.log(value) if valid

          raise ArgumentError, "#{side}[#{index}] is #{value.inspect}; " \
            "every value must be a positive number"
        end
      end

      #: (Float, Float, Integer, ?shown: Integer, ?skew: Float, ?allowance: Allowance) -> Verdict
      def verdict(centre, spread, rounds, shown: rounds, skew: 0.0, allowance: Allowance::NONE)
        doubtful_tie = spread < TIE && !@exact && !@sequence.tie_believed?(rounds)
        radius = doubtful_tie ? Float::INFINITY : @sequence.radius(rounds, spread)
        Verdict.new(centre: centre, radius: Math.hypot(radius, allowance.radius(rounds)),
          rounds: shown, spread: spread, skew: skew, allowance: allowance, margin: @margin,
          higher_is_better: @higher_is_better)
      end
    end
  end
end
