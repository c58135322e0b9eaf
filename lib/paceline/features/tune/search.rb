# frozen_string_literal: true

module Paceline
  module Tune
    # Finds a winner with few boots. Each change is tried once, on top of the best
    # so far. The best combinations then meet in ever smaller fields, and the
    # winner is confirmed.
    class Search
      MOST_AT_ONCE = 6
      FINALS = [4, 2].freeze #: Array[Integer]

      # Of the search's time, what its first round may take while another kind of round is waiting.
      FIRST_SHARE = 0.55

      # @rbs @lab: Lab
      # @rbs @pace: Pace
      # @rbs @journal: Journal
      # @rbs @space: Space
      # @rbs @untried: Array[Change]
      # @rbs @alone: bool?

      #: (Lab) -> void
      def initialize(lab)
        @lab = lab
        @pace = lab.pace
        @journal = lab.journal
      end

      #: () -> void
      def run
        @space = @lab.survey
        @untried = @space.changes
        search
        note_untried
        confirm
      end

      private

      #: () -> Forecast
      def forecast = Forecast.new(@journal.trials, @journal.goal, @space)

      #: () -> void
      def search
        nil while explore
        FINALS.each { |size| final(size) }
      rescue OutOfTime
        nil
      end

      #: (Candidate) -> Array[Change]
      def untried(base) = @untried.select { |change| @space.allows?(base.with(change)) }

      #: () -> void
      def note_untried
        left = untried(forecast.ranking.fetch(0))
        if left.any? && @untried == @space.changes
          raise OutOfTime, "The budget is too small to try a setting and confirm it. Raise --budget to #{@pace.minutes_for(MOST_AT_ONCE)}m or more."
        end

        @journal.note("untried" => left.map(&:name))
      end

      # One round of changes that have not been tried. False if there is none, or no time.
      #
      #: () -> bool
      def explore
        best = forecast.ranking.fetch(0)
        kinds = untried(best).group_by { |change| alone?(change) }
        alone = [!@alone, !!@alone].find { |kind| kinds.key?(kind) }
        return false if alone.nil?

        share = (@alone.nil? && kinds.size > 1) ? FIRST_SHARE : 1.0
        changes = kinds.fetch(alone).first([room(alone, share), room(alone).clamp(..2), 1].max.to_i - 1)
        try(alone ? best.alone : best, changes, alone) if changes.any?
        changes.any?
      end

      # With one user each request has a twin, which is ten times as precise as
      # bursts are. That serves for whatever makes a single request faster.
      #
      #: (Change) -> bool
      def alone?(change) = !change.concurrent? && !@journal.goal.memory? && @lab.concurrent?

      # How many variants the next round has time for.
      #
      #: (bool, ?Float) -> Integer
      def room(alone, share = 1.0) = (@pace.search_left * share / @pace.variant_seconds(alone)).floor.clamp(0, MOST_AT_ONCE)

      #: (Candidate, Array[Change], bool) -> void
      def try(base, changes, alone)
        @lab.say("Trying #{changes.map(&:name).join("; ")} on top of #{base.name}#{", with one user" if alone}")
        @lab.trial([base, *changes.map { |change| base.with(change) }], alone: alone)
        @untried -= changes
        @alone = alone
      rescue Dropout, FailedRequests => error
        culprit = changes.find { |change| base.with(change).name == error.variant }
        drop(error, error.variant, culprit ? [culprit.name] : base.parts)
      end

      #: (Integer) -> void
      def final(size)
        field = forecast.ranking.first([size, room(false)].min.to_i)
        return if field.size < 2

        @lab.say("Measuring the best #{field.size} again")
        @lab.trial(field, alone: false)
      rescue Dropout, FailedRequests => error
        drop(error, error.variant, Candidate.parts(error.variant))
      end

      # A failure of the present settings is the app's own, and ends the search.
      #
      #: (Dropout | FailedRequests, String, Array[String]) -> void
      def drop(error, name, parts)
        Disk.check(error)
        raise error if error.variant == Candidate::PRESENT

        @space.ban(parts)
        @journal.dropped(name, error.message)
        @lab.say("Dropped #{name}: #{error.message.lines.first.to_s.chomp}")
      end

      # A winner that fails, or breaks a limit before it has a verdict, makes way for the next.
      #
      #: () -> void
      def confirm
        loop do
          winner = forecast.ranking.fetch(0)
          break if winner.present? || forecast.hopeless?(winner) || stands?(winner) || !@pace.time_to_confirm?
        end
      end

      #: (Candidate) -> bool
      def stands?(winner)
        @lab.say("Confirming #{winner.name} on fresh rounds")
        @lab.confirm(winner)
        return true if @journal.confirmed_rounds >= Pace::FEWEST_ROUNDS || !forecast.hopeless?(winner) || !@pace.time_to_confirm?

        @journal.withdraw
        false
      rescue OutOfTime
        true
      rescue Dropout, FailedRequests => error
        drop(error, winner.name, winner.parts)
        @journal.withdraw
        false
      end
    end
  end
end
