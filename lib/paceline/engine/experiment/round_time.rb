# frozen_string_literal: true

module Paceline
  module Experiment
    # How long each variant is measured in a round, if the user has not set `round_time`.
    # It depends only on the warm-up. A length that depended on the timed requests would give
    # less weight to the rounds that hold a rare pause.
    class RoundTime
      SHORTEST = 5.0

      # Rounds are kept short enough for this many to fit in the budget.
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

      # The most seconds for one variant's warm-up, and again for its timed slices.
      #
      #: () -> Float
      def allowance = @settings.budget / ROUNDS_IN_BUDGET / @variants / 2

      # At least the `overhead` of booting and warming up, and long enough for the noise.
      # `costs` has each variant's seconds for each warm-up slice.
      #
      #: (Float, Array[Array[Float]]) -> Float
      def seconds(overhead, costs)
        baseline, *others = costs.transpose.map { |own| own.last(own.size / 2) }
        needed = others.map { |other| for_noise(baseline.to_a, other) }
        [[SHORTEST, overhead, *needed].max.to_f, allowance].min
      end

      private

      # After six rounds, half an interval is about two standard deviations, and boots differ too.
      # So one round's standard error should be a third of what a useful interval allows.
      #
      #: (Array[Float], Array[Float]) -> Float
      def for_noise(baseline, other)
        return 0.0 if @settings.brief_rounds?

        mean = Stats::Summary.mean(baseline)
        return 0.0 if baseline.size < FEWEST_SLICES || !mean.positive?

        changes = other.zip(baseline).map { |after, before| (after - before.to_f) / mean }
        error = [@settings.margin, Stats::Summary.mean(changes).abs / 4, 0.001].max / 3
        mean * (Stats::Summary.spread(changes) / error)**2
      end
    end
  end
end
