# frozen_string_literal: true

module Paceline
  module Tune
    # Finds a winner with few boots. Each change is tried once, on top of the best so far. Each change
    # that the best has is then measured again, and so is each choice that is still in doubt.
    # At last the winner is confirmed.
    class Search
      MOST_AT_ONCE = 6
      FINALISTS = 4

      # Settings that are truly alike would stay in doubt for ever.
      MOST_REMATCHES = 4

      # The share of the search's time for its first round, if another kind of round is waiting.
      FIRST_SHARE = 0.55

      # @rbs @experiments: Experiments
      # @rbs @schedule: Schedule
      # @rbs @store: SearchStore
      # @rbs @space: SearchSpace
      # @rbs @untried: Array[Change]
      # @rbs @alone: bool?

      #: (Experiments) -> void
      def initialize(experiments)
        @experiments = experiments
        @schedule = experiments.schedule
        @store = experiments.store
      end

      #: () -> void
      def run
        @space = @experiments.survey
        @untried = @space.changes
        search
        note_untried
        confirm
      end

      private

      #: () -> Ranking
      def ranking = Ranking.new(@store.trials, @store.goal, @space)

      #: () -> void
      def search
        nil while explore
        repeat(finalists, alone: false)
        MOST_REMATCHES.times { break unless rematch }
      rescue OutOfTime
        nil
      end

      #: (Candidate) -> Array[Change]
      def untried(base) = @untried.select { |change| @space.allows?(base.with(change)) }

      #: () -> void
      def note_untried
        left = untried(ranking.candidates.fetch(0))
        if left.any? && @untried == @space.changes
          raise OutOfTime.new("The budget is too small to try a setting and confirm it.",
            remedy: "Raise --budget to #{@schedule.minutes_for(MOST_AT_ONCE)}m or more.")
        end

        @store.note("untried" => left.map(&:name))
      end

      # One round of changes that have not been tried. False if there is none, or no time.
      #
      #: () -> bool
      def explore
        best = ranking.candidates.fetch(0)
        kinds = untried(best).group_by { |change| alone?(change) }
        alone = [!@alone, !!@alone].find { |kind| kinds.key?(kind) }
        return false if alone.nil?

        share = (@alone.nil? && kinds.size > 1) ? FIRST_SHARE : 1.0
        variants = [room(alone, share), room(alone).clamp(..2), 1].max.to_i
        changes = kinds.fetch(alone).first(variants - 1)
        try(alone ? best.alone : best, changes, alone) if changes.any?
        changes.any?
      end

      # Whether to try it with one user. Paired requests are ten times as precise as bursts,
      # and show whatever makes a single request faster.
      #
      #: (Change) -> bool
      def alone?(change) = !change.concurrent? && !@store.goal.memory? && @experiments.concurrent?

      # How many variants the next round has time for.
      #
      #: (bool, ?Float) -> Integer
      def room(alone, share = 1.0)
        variants = @schedule.search_left * share / @schedule.variant_seconds(alone)
        variants.floor.clamp(0, MOST_AT_ONCE)
      end

      #: (Candidate, Array[Change], bool) -> void
      def try(base, changes, alone)
        names = changes.map(&:name).join("; ")
        @experiments.say("Trying #{names} on top of #{base.name}#{", with one user" if alone}")
        @experiments.trial([base, *changes.map { |change| base.with(change) }], alone: alone)
        @untried -= changes
        @alone = alone
      rescue Dropout, FailedRequests => error
        culprit = changes.find { |change| base.with(change).name == error.variant }
        drop(error, error.variant, culprit ? [culprit.name] : base.parts)
      end

      # The best is set against itself without each of its changes. The next best combinations
      # mostly share those changes, so they would not show that one had only been lucky.
      #
      #: () -> Array[Candidate]
      def finalists
        best, *others = ranking.candidates
        return [] unless best

        fewer, rest = others.partition { best.one_more_than?(_1) }
        [best, *fewer, *rest].first([FINALISTS, fewer.size + 1].max.to_i)
      end

      # One round of the best against those that may yet beat it. False if there is none, or no time.
      #
      #: () -> bool
      def rematch
        standing = ranking
        best = standing.candidates.fetch(0)
        kinds = standing.rivals(best).group_by do |rival|
          rival.differences(best).all? { |change| alone?(change) }
        end
        kinds.any? do |alone, rivals|
          few = [best, *rivals].first(FINALISTS)
          repeat(alone ? few.map(&:alone) : few, alone: alone)
        end
      end

      # One more round of as many of these as there is time for. False if that is under two.
      #
      #: (Array[Candidate], alone: bool) -> bool
      def repeat(candidates, alone:)
        few = candidates.first(room(alone))
        return false if few.size < 2

        @experiments.say("Measuring #{few.fetch(0).name} again, against #{few.size - 1} more")
        @experiments.trial(few, alone: alone)
        true
      rescue Dropout, FailedRequests => error
        drop(error, error.variant, Candidate.parts(error.variant))
        true
      end

      # A failure of the present settings is the app's own, and ends the search.
      #
      #: (Dropout | FailedRequests, String, Array[String]) -> void
      def drop(error, name, parts)
        Disk.check(error)
        raise error if error.variant == Candidate::PRESENT

        @space.ban(parts)
        @store.dropped(name, error.message)
        @experiments.say("Dropped #{name}: #{error.message.lines.first.to_s.chomp}")
      end

      # A winner that fails, or breaks a limit before it has a verdict, makes way for the next.
      #
      #: () -> void
      def confirm
        loop do
          winner = ranking.candidates.fetch(0)
          break if winner.present? || ranking.breaks_limit?(winner)
          break if final_answer?(winner) || !@schedule.time_to_confirm?
        end
      end

      #: (Candidate) -> bool
      def final_answer?(winner)
        @experiments.say("Confirming #{winner.name} on fresh rounds")
        @experiments.confirm(winner)
        return true if @store.confirmed_rounds >= Schedule::FEWEST_ROUNDS
        return true unless ranking.breaks_limit?(winner) && @schedule.time_to_confirm?

        @store.withdraw
        false
      rescue OutOfTime
        true
      rescue Dropout, FailedRequests => error
        drop(error, winner.name, error.is_a?(FallsBehind) ? ageing_parts(winner) : winner.parts)
        @store.withdraw
        false
      end

      # A large heap puts its collections off, so it is at its best in a young process.
      # With other changes beside it, it would only fall behind again.
      #
      #: (Candidate) -> Array[String]
      def ageing_parts(winner)
        heaps = winner.changes.select { |change| change.dimension == "gc" }
        heaps.any? ? heaps.map(&:name) : winner.parts
      end
    end
  end
end
