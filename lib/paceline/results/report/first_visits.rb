# frozen_string_literal: true

module Paceline
  module Report
    # Finds a gain that only repeated requests get, such as from a cache by URL. A scenario
    # has few URLs and repeats them far more often than real users do.
    class FirstVisits
      # The typical times of the first visits to URLs, or of the repeated ones.
      class Times < Run::Record
        def count = required("count") #: Integer
        def baseline_ms = required("baseline_ms") #: Float
        def extra_ms = required("extra_ms") #: Float

        # True if they are from the timed slices, and not from the warm-up.
        def warm? = !!raw("warm") #: bool
      end

      # The visits to one endpoint in one round.
      class Visits < Run::Record
        def first = Times.new(raw("first")) #: Times
        def repeated = Times.new(raw("repeated")) #: Times
      end

      # A cache saves at least this share of an endpoint's time.
      LEAST_GAIN = 0.1

      # @rbs @result: Result
      # @rbs @variant: Integer

      #: (Result, Integer) -> void
      def initialize(result, variant)
        @result = result
        @variant = variant
      end

      # The change for first visits to the cached endpoints.
      # Nil unless those endpoints make up half of the whole gain.
      #
      #: () -> Stats::Verdict?
      def verdict
        cached = rounds.flat_map(&:keys).uniq.select do |endpoint|
          cached?(rounds.filter_map { |round| round[endpoint] })
        end
        return if cached.empty? || repeated_gain(cached) < whole_gain / 2

        pairs = rounds.map { |round| first_times(round.slice(*cached).values) }
        pairs.select! { |pair| pair.all?(&:positive?) }
        judge = Stats::Judge.new(confidence: @result.run.settings.confidence, margin: 0.0)
        judge.paired(pairs.map(&:first), pairs.map(&:last)) if pairs.any?
      end

      private

      # A JIT is cold in the warm-up, so visits from then count only if both sides use the same JIT.
      #
      #: () -> Array[Hash[String, Visits]]
      def rounds
        same_jit = [0, @variant].map { |side| @result.totals.fetch(side).observed.jit }.uniq.one?
        @result.run.measurements(@variant).map do |part|
          all = part.raw("visits").to_h.transform_values { |visits| Visits.new(visits) }
          all.select { |_, visits| same_jit || visits.first.warm? }
        end
      end

      # First visits are noisy, so their spread between rounds must be well below the gain.
      #
      #: (Array[Visits]) -> bool
      def cached?(visits)
        return false if visits.size < [@result.rounds / 2, 2].max

        repeated = visits.map(&:repeated)
        gain = -Stats::Summary.median(repeated.map(&:extra_ms))
        return false unless gain > Stats::Summary.median(repeated.map(&:baseline_ms)) * LEAST_GAIN

        extras = visits.map { |own| own.first.extra_ms }
        usual = Stats::Summary.median(extras)
        spread = Stats::Summary.median(extras.map { |extra| (extra - usual).abs })
        without_gain = extras.count { |extra| -extra < gain / 2 }
        -usual < gain / 3 && without_gain >= extras.size * 0.75 && spread < gain / 3
      end

      # In milliseconds, over all rounds.
      #
      #: (Array[String]) -> Float
      def repeated_gain(endpoints)
        repeated = rounds.flat_map { |round| round.slice(*endpoints).values }.map(&:repeated)
        -repeated.sum(0.0) { |own| own.extra_ms * own.count }
      end

      #: () -> Float
      def whole_gain
        before, after = [0, @variant].map { |side| @result.totals.fetch(side).tally.times }
        (before&.mean.to_f - after&.mean.to_f) * after&.count.to_i
      end

      # The baseline's time and the variant's, with each endpoint weighted by its requests.
      #
      #: (Array[Visits]) -> [Float, Float]
      def first_times(endpoints)
        before = endpoints.sum(0.0) { |visits| visits.first.baseline_ms * visits.repeated.count }
        extra = endpoints.sum(0.0) { |visits| visits.first.extra_ms * visits.repeated.count }
        [before, before + extra]
      end
    end
  end
end
