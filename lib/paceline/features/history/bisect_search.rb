# frozen_string_literal: true

module Paceline
  module History
    # Confirms that the ends differ, narrows the line down, and confirms the suspect against its parent.
    class BisectSearch
      # A suspect this likely is worth a direct comparison, which costs several steps.
      LIKELY = 0.7

      # Each further suspect is one more chance to blame the wrong commit.
      MOST_SUSPECTS = 3

      # The least share of the ends' difference that a culprit must show.
      LEAST_SHARE = 0.25

      # @rbs @line: Array[Commit]
      # @rbs @trials: BisectExperiments
      # @rbs @belief: BisectOdds

      #: (Array[Commit], BisectExperiments) -> void
      def initialize(line, trials)
        @line = line
        @trials = trials
        @belief = BisectOdds.new(line.size - 1)
      end

      # The places between which the change was confirmed, if it was.
      #
      #: () -> [Integer, Integer]?
      def run
        ends, outcome = @trials.compare("ends", 0, last)
        return unless outcome == :worse

        side = UntilPlaced.new(ends)
        suspects = 0
        # Halving takes one step for each doubling of the line. The rest is for steps that mislead or cannot tell.
        steps = 3 * last.bit_length + 10
        while suspects < MOST_SUSPECTS && steps.positive?
          before, after, chance = @belief.suspect
          return [0, last] if after - before == last

          skipping do
            if chance < LIKELY
              step(side)
              steps -= 1
            else
              return [before, after] if guilty?(before, after, ends)

              @belief.acquit(before, after)
              suspects += 1
            end
          end
        end
        nil
      end

      private

      #: () -> Integer
      def last = @line.size - 1

      #: (UntilPlaced) -> void
      def step(side)
        place = @belief.middle.to_i
        verdict, = @trials.compare("step", 0, place, side)
        @belief.learn(place, side.evidence(verdict))
      end

      #: (Integer, Integer, Stats::Verdict) -> bool
      def guilty?(before, after, ends)
        verdict, outcome = @trials.compare("confirmation", before, after)
        outcome == :worse && Math.log(1 + verdict.change) / Math.log(1 + ends.change) >= LEAST_SHARE
      end

      #: () { () -> void } -> void
      def skipping
        yield
      rescue Unmeasurable => error
        Disk.check(error)
        place = @line.index(error.commit).to_i
        raise if place.zero? || place == last

        @trials.skip(place, error)
        @belief.skip(place)
      end
    end
  end
end
