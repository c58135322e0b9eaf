# frozen_string_literal: true

module Paceline
  module History
    # Confirms that the ends differ, narrows down the commits between them, and confirms the
    # suspect against its parent.
    class BisectSearch
      # A suspect this likely is worth a direct comparison, which costs several steps.
      LIKELY = 0.7

      # Each further suspect is one more chance to blame the wrong commit.
      MOST_SUSPECTS = 3

      # The least share of the ends' difference that a culprit must show.
      LEAST_SHARE = 0.25

      # @rbs @line: Array[Commit]
      # @rbs @experiments: BisectExperiments
      # @rbs @odds: BisectOdds

      #: (Array[Commit], BisectExperiments) -> void
      def initialize(line, experiments)
        @line = line
        @experiments = experiments
        @odds = BisectOdds.new(line.size - 1)
      end

      # The places between which the change was confirmed, if it was.
      #
      #: () -> [Integer, Integer]?
      def run
        ends, outcome = @experiments.compare("ends", 0, last)
        return unless outcome == :worse

        policy = UntilGoodOrBad.new(ends)
        suspects = 0
        # Halving takes log2 steps. The other steps make up for misleading or unclear ones.
        steps = 3 * last.bit_length + 10
        while suspects < MOST_SUSPECTS && steps.positive?
          before, after, chance = @odds.suspect
          return [0, last] if after - before == last

          skipping_unmeasurable do
            if chance < LIKELY
              step(policy)
              steps -= 1
            else
              return [before, after] if confirmed?(before, after, ends)

              @odds.rule_out(before, after)
              suspects += 1
            end
          end
        end
        nil
      end

      private

      #: () -> Integer
      def last = @line.size - 1

      #: (UntilGoodOrBad) -> void
      def step(policy)
        place = @odds.middle.to_i
        verdict, = @experiments.compare("step", 0, place, policy)
        @odds.learn(place, policy.evidence(verdict))
      end

      #: (Integer, Integer, Stats::Verdict) -> bool
      def confirmed?(before, after, ends)
        verdict, outcome = @experiments.compare("confirmation", before, after)
        share = Math.log(1 + verdict.change) / Math.log(1 + ends.change)
        outcome == :worse && share >= LEAST_SHARE
      end

      #: () { () -> void } -> void
      def skipping_unmeasurable
        yield
      rescue Unmeasurable => error
        Disk.check(error)
        place = @line.index(error.commit).to_i
        raise if place.zero? || place == last

        @experiments.skip(place, error)
        @odds.skip(place)
      end
    end
  end
end
