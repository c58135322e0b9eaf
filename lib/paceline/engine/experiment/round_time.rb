# frozen_string_literal: true

module Paceline
  module Experiment
    # Divides the budget among the rounds, and a round's time among its warm-up and its slices.
    # It looks only at the boot and the warm-up. A length that depended on the timed requests would
    # give less weight to the rounds that hold a rare pause.
    class RoundTime
      # For each variant.
      SHORTEST = 2.5

      # The budget holds the first of these numbers of rounds that leaves half of a round for
      # requests. The second is the fewest for `same`, and the last the fewest for any verdict.
      ROUNDS = [8, 6, 4].freeze #: Array[Integer]

      # The rest of the budget is for counts, old boots and cleaning up.
      SHARE_OF_BUDGET = 0.8

      # Requests always get at least this share of the time that the boot took.
      LEAST_WORK = 0.5

      # Fewer slices than this say nothing about the noise.
      FEWEST_SLICES = 10

      # @rbs @settings: Plan::Settings
      # @rbs @variants: Integer
      # @rbs @boot: Float
      # @rbs @side_by_side: Integer

      # The budget that leaves so many seconds for a round's warm-up, after such a boot.
      #
      #: (Float, Float) -> Float
      def self.budget_for(warmup, boot) = (2 * warmup + boot) * ROUNDS.fetch(0) / SHARE_OF_BUDGET

      # The variants have booted in `boot` seconds. So many rounds run `side_by_side`.
      #
      #: (Plan::Settings, Integer, Float, ?Integer) -> void
      def initialize(settings, variants, boot, side_by_side = 1)
        @settings = settings
        @variants = variants
        @boot = boot
        @side_by_side = side_by_side
      end

      # The most seconds for the warm-up of all variants.
      #
      #: () -> Float
      def warmup = work / 2

      # How long each variant is measured, after a warm-up that `took` so long.
      # `costs` has each variant's seconds for each of some slices of the warm-up.
      #
      #: (Float, Array[Array[Float]], shared: bool) -> Float
      def measuring(took, costs, shared:)
        baseline, *others = costs.transpose
        needed = others.map { |other| for_noise(baseline.to_a, other, shared) }.max.to_f
        overhead = (@boot + took) / @variants
        # What is left of a shared core's noise is mostly between boots. Only more rounds cut that.
        wanted = shared ? needed.clamp(overhead / 2, overhead) : [needed, overhead].max
        seconds = [SHORTEST, wanted].max
        [seconds, most_measuring(took, shared: shared)].min
      end

      # What the budget allows for that. Rounds that do not share cores are measured one after
      # another.
      #
      #: (Float, shared: bool) -> Float
      def most_measuring(took, shared:)
        left = [work - took, work / 3].max / @variants / (shared ? 1 : @side_by_side)
        left / (1 + @settings.extra&.ratio.to_f)
      end

      # Nil if the budget can buy a verdict. Otherwise it says so, with a budget that can.
      #
      #: () -> String?
      def shortfall
        return if @settings.rounds || @variants < 2

        measured = @settings.round_time.to_f * @variants
        least = @boot + [@boot * LEAST_WORK, measured].max
        return if least * waves(ROUNDS.fetch(-1)) <= @settings.budget

        comfortable = 2 * @boot + [measured, SHORTEST * @variants].max
        enough = comfortable * waves(ROUNDS.fetch(1)) / SHARE_OF_BUDGET
        "A budget of #{Figures.duration(@settings.budget)} is too short for a verdict: that " \
          "needs #{ROUNDS.fetch(-1)} rounds, and a round takes #{Figures.duration(least)} " \
          "or more. Give --budget #{(enough / 60).ceil}m."
      end

      private

      # The seconds of a round that are left for requests.
      #
      #: () -> Float
      def work
        lengths = ROUNDS.map { |rounds| @settings.budget * SHARE_OF_BUDGET / waves(rounds) }
        length = lengths.find { |seconds| seconds >= 2 * @boot } || lengths.fetch(-1)
        [length - @boot, @boot * LEAST_WORK].max
      end

      #: (Integer) -> Integer
      def waves(rounds) = rounds.fdiv(@side_by_side).ceil

      # After six rounds, half an interval is about two standard deviations, and boots differ too.
      # So one round's standard error should be a third of what a useful interval allows.
      #
      # On a shared core, the large differences are garbage collections. Those come regularly, so
      # they even out much sooner than their spread suggests.
      #
      #: (Array[Float], Array[Float], bool) -> Float
      def for_noise(baseline, other, shared)
        return 0.0 if @settings.brief_rounds? || baseline.size < FEWEST_SLICES

        mean = Stats::Summary.mean(baseline)
        return 0.0 unless mean.positive?

        ratio = Stats::Summary.mean(other) / mean
        rests = other.zip(baseline).map { |after, before| (after - ratio * before.to_f) / mean }
        error = [@settings.margin, (ratio - 1).abs / 4, 0.001].max / 3
        spread = shared ? Stats::Summary.usual_spread(rests) : Stats::Summary.spread(rests)
        mean * (spread / error)**2
      end
    end
  end
end
