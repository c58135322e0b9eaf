# frozen_string_literal: true

module Paceline
  module Experiment
    # How long each variant is measured in a round, where the user has not said.
    # It is chosen from the warm-up alone: a length that answered to the timed
    # requests would thin out the rounds that hold a rare pause.
    class RoundTime
      SHORTEST = 5.0

      # Automatic times are held to the budget's share for this many rounds.
      ROUNDS_IN_BUDGET = 8

      # Fewer slices than this say nothing about the noise.
      FEWEST_SLICES = 10

      # @rbs @settings: Plan::Settings
      # @rbs @variants: Integer

      #: (Plan::Settings, Integer) -> void
      def initialize(settings, variants)
        @settings = settings
        @variants = variants
      end

      # The seconds that one variant's warm-up, and its measuring, may each take.
      #
      #: () -> Float
      def allowance = @settings.budget / ROUNDS_IN_BUDGET / @variants / 2

      # At least as long as booting and warming up took, and long enough for the
      # machine's noise. `costs` has, for each slice of the warm-up, each variant's seconds.
      #
      #: (Float, Array[Array[Float]]) -> Float
      def seconds(overhead, costs)
        baseline, *others = costs.transpose.map { |own| own.last(own.size / 2) }
        for_noise = others.map { |other| @settings.brief_rounds? ? 0.0 : for_noise(baseline.to_a, other) }
        [[SHORTEST, overhead, *for_noise].max.to_f, allowance].min
      end

      private

      # After six rounds half an interval is about two spreads, and boots differ too.
      # So a round's own standard error should be a third of what a useful interval allows.
      #
      #: (Array[Float], Array[Float]) -> Float
      def for_noise(baseline, other)
        mean = Stats::Summary.mean(baseline)
        return 0.0 if baseline.size < FEWEST_SLICES || !mean.positive?

        changes = other.zip(baseline).map { |after, before| (after - before.to_f) / mean }
        error = [@settings.margin, Stats::Summary.mean(changes).abs / 4, 0.001].max / 3
        mean * (Stats::Summary.spread(changes) / error)**2
      end
    end
  end
end
