# frozen_string_literal: true

module Paceline
  module Tune
    # Ranks every combination of the changes that have been measured.
    class Ranking
      # The least gain for which a change is kept. It doubles where the estimate is noisy.
      PENALTY = 0.01

      # Twice the memory must buy 2% more.
      MEMORY_PENALTY = 0.03

      # An expected peak is less sure than one that was seen.
      ESTIMATE_MARGIN = 1.03

      # So many standard errors may lie between an estimate and the truth.
      DOUBT = 1.5

      # @rbs @trials: TrialResults
      # @rbs @goal: Goal
      # @rbs @space: SearchSpace

      #: (TrialResults, Goal, SearchSpace) -> void
      def initialize(trials, goal, space)
        @trials = trials
        @goal = goal
        @space = space
      end

      # The best comes first. If none keeps the limits, that is the one which comes nearest.
      #
      #: () -> Array[Candidate]
      def candidates
        allowed.sort_by { |candidate| [excess(candidate), lateness(candidate), cost(candidate)] }
      end

      # Those that differ from the best in one setting, and may yet beat it by what a change must
      # gain. The one that may gain most comes first.
      #
      #: (Candidate) -> Array[Candidate]
      def rivals(best)
        near = allowed.select { _1.differences(best).uniq(&:dimension).one? }
        sound = near.select { excess(_1).zero? && lateness(_1).zero? }
        hopes = sound.to_h { |rival| [rival, most_gain(best, rival)] }
        sound.select { hopes.fetch(_1) > PENALTY }.sort_by { -hopes.fetch(_1) }
      end

      # Whether it is known to break a limit, so that a confirmation would be wasted.
      #
      #: (Candidate) -> bool
      def breaks_limit?(candidate) = @goal.breaches(@trials.under_load(candidate.name)).any?

      private

      #: () -> Array[Candidate]
      def allowed = combinations.select { |candidate| @space.allows?(candidate) }

      #: () -> Array[Candidate]
      def combinations
        effects = @trials.model(@goal.metric.name).effects
        measured = @space.changes.select { |change| effects.key?(change.name) }
        measured.group_by(&:dimension).values.reduce([Candidate.new]) do |so_far, changes|
          so_far + so_far.product(changes).map { |candidate, change| candidate.with(change) }
        end
      end

      #: (Candidate, Candidate) -> Float
      def most_gain(best, rival)
        error = @trials.model(@goal.metric.name).error(best.parts, rival.parts)
        Math.log(cost(best) / cost(rival)) + DOUBT * error
      end

      #: (Candidate) -> Float
      def excess(candidate)
        peak = @trials.peak_mb(candidate.name)
        peak *= ESTIMATE_MARGIN if @trials.under_load(candidate.name).empty?
        @goal.fits?(peak) ? 0.0 : peak * penalty(candidate)
      end

      # If it has not run under the goal's load, all its times are taken to grow as the mean does.
      #
      #: (Candidate) -> Float
      def lateness(candidate)
        stretch = @trials.model("mean_ms").ratio(candidate.parts)
        own = @trials.under_load(candidate.name)
        present = @trials.under_load(Candidate::PRESENT)
        missed = own.any? ? misses?(own, 1.0) : misses?(present, stretch)
        (missed || @goal.too_slow?(stretch - 1)) ? stretch * penalty(candidate) : 0.0
      end

      #: (Array[Run::Measurement], Float) -> bool
      def misses?(parts, stretch)
        limits = @goal.slo&.limits or return false
        times = limits.transform_values { |limit| limit / stretch }
        tightened = times.merge(limits.slice("errors"))
        Capacity::Slo.new(tightened).misses(Run::Measurement.pool(parts)).any?
      end

      #: (Candidate) -> Float
      def cost(candidate)
        ratio = @trials.model(@goal.metric.name).ratio(candidate.parts)
        memory = @trials.model("memory_mb").ratio(candidate.parts)**MEMORY_PENALTY
        ratio = 1 / ratio if @goal.metric.higher_is_better
        ratio * penalty(candidate) * [memory.to_f, 1.0].max.to_f
      end

      #: (Candidate) -> Float
      def penalty(candidate)
        candidate.changes.sum(1.0) { |change| change.concurrent? ? 2 * PENALTY : PENALTY }
      end
    end
  end
end
