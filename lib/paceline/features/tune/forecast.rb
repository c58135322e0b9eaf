# frozen_string_literal: true

module Paceline
  module Tune
    # Ranks every combination of the changes that have been measured.
    class Forecast
      # What a change must earn to be worth having; twice as much where its estimate is noisy.
      TOLL = 0.01

      # Twice the memory must buy 2% more.
      MEMORY_TOLL = 0.03

      # An expected peak is less sure than one that was seen.
      DOUBT = 1.03

      # @rbs @trials: Trials
      # @rbs @goal: Goal
      # @rbs @space: Space

      #: (Trials, Goal, Space) -> void
      def initialize(trials, goal, space)
        @trials = trials
        @goal = goal
        @space = space
      end

      # The best first. Where none keeps the limits, that is the one which comes nearest.
      #
      #: () -> Array[Candidate]
      def ranking
        measured = @space.changes.select { |change| @trials.model(@goal.metric.name).effects.key?(change.name) }
        all = measured.group_by(&:dimension).values.reduce([Candidate.new]) do |candidates, changes|
          candidates + candidates.product(changes).map { |candidate, change| candidate.with(change) }
        end
        all.select { |candidate| @space.allows?(candidate) }.sort_by { |candidate| [excess(candidate), lateness(candidate), cost(candidate)] }
      end

      # Whether it is known to break a limit, so that a confirmation would be wasted.
      #
      #: (Candidate) -> bool
      def hopeless?(candidate) = @goal.breaches(@trials.loaded(candidate.name)).any?

      private

      #: (Candidate) -> Float
      def excess(candidate)
        peak = @trials.peak_mb(candidate.name) * (@trials.loaded(candidate.name).empty? ? DOUBT : 1.0)
        @goal.fits?(peak) ? 0.0 : peak * toll(candidate)
      end

      # One that has not run under the goal's load is taken to stretch all times as it does the mean.
      #
      #: (Candidate) -> Float
      def lateness(candidate)
        stretch = @trials.model("mean_ms").ratio(candidate.parts)
        own = @trials.loaded(candidate.name)
        missed = own.any? ? misses?(own, 1.0) : misses?(@trials.loaded(Candidate::PRESENT), stretch)
        (missed || @goal.too_slow?(stretch - 1)) ? stretch * toll(candidate) : 0.0
      end

      #: (Array[Run::Measurement], Float) -> bool
      def misses?(parts, stretch)
        limits = @goal.slo&.limits or return false
        tightened = limits.to_h { |name, limit| [name, (name == "errors") ? limit : limit / stretch] }
        Capacity::Slo.new(tightened).misses(Run::Measurement.pool(parts)).any?
      end

      #: (Candidate) -> Float
      def cost(candidate)
        ratio = @trials.model(@goal.metric.name).ratio(candidate.parts)
        memory = @trials.model("memory_mb").ratio(candidate.parts)**MEMORY_TOLL
        (@goal.metric.higher_is_better ? 1 / ratio : ratio) * toll(candidate) * [memory.to_f, 1.0].max.to_f
      end

      #: (Candidate) -> Float
      def toll(candidate) = candidate.changes.sum(1.0) { |change| change.concurrent? ? 2 * TOLL : TOLL }
    end
  end
end
