# frozen_string_literal: true

module Paceline
  module Experiment
    # Runs rounds until the stopping policy wants no more.
    class Runner
      # @rbs!
      #   interface _Policy
      #     def rounds_left: (Report::Result) -> Integer
      #     def dropped: (Report::Result) -> Array[String]
      #   end

      COMPLETE = "The run needs no more rounds, or its budget holds none. " \
        "For more, give --rounds."

      # @rbs @subjects: Array[Subject]
      # @rbs @settings: Plan::Settings
      # @rbs @writer: Run::Writer
      # @rbs @progress: Progress

      #: (Array[Subject], Plan::Settings, Run::Writer, Progress) -> void
      def initialize(subjects, settings, writer, progress)
        @subjects = subjects
        @settings = settings
        @writer = writer
        @progress = progress
      end

      # After each round, or wave of rounds, the policy sees the run as it is read back from its
      # folder. So the verdict that stops a run is the one that any later report gives.
      # A run that already has rounds goes on after them.
      #
      # With a block, rounds are measured elsewhere. The block is given the coming indexes and
      # the dropped variants, and must store the round of the first index.
      #
      #: (_Policy, ?kind: Symbol, ?shard: Run::Shard, ?without: Array[String])
      #   ?{ (Enumerable[Integer], Array[String]) -> void } -> void
      def run(policy, kind: :timed, shard: Run::Shard.new(1, 1), without: [], &elsewhere)
        folder = Run::Folder.new(@writer.dir, kind: kind)
        finished = folder.rounds.map(&:number)
        fixed = case policy
        when FixedRounds then policy.count.clamp(1..)
        else @settings.rounds
        end
        most = fixed || Waves::MOST_ROUNDS
        start = [without, most] #: [Array[String], Integer]
        dropped, left = finished.empty? ? start : look(policy, Report::Result.new(folder))
        @progress.say(COMPLETE) if left <= 0 && kind == :timed
        return if left <= 0

        old = OldBoots.for(@subjects, @settings, @writer, @progress) if kind == :timed
        old&.rounds_seen = finished.size
        waves = Waves.new(@subjects, @settings, @writer, @progress, kind, most)
        indexes = shard.indexes.lazy.reject { |index| finished.include?(index) }
        while left.positive?
          wanted = fixed ? left : with_free_cores(left, finished.size)
          coming = indexes.first([wanted, Waves::MOST_ROUNDS].min)
          @progress.round = coming.fetch(0)
          elsewhere&.call(indexes, dropped)
          finished += coming.first(elsewhere ? 1 : waves.run(coming, folder, dropped, old))
          @progress.round = finished.fetch(-1)
          result = Report::Result.new(folder.reload)
          dropped, left = look(policy, result)
          @progress.round_done(result, left)
        end
        old&.take_last_turn(folder.rounds)
      ensure
        old&.stop
        waves&.close
      end

      private

      #: (_Policy, Report::Result) -> [Array[String], Integer]
      def look(policy, result) = [policy.dropped(result), policy.rounds_left(result)]

      # Most verdicts need six rounds. Where cores are free, those cost no more time than fewer,
      # and two no more than one.
      #
      #: (Integer, Integer) -> Integer
      def with_free_cores(left, done) = [left, UntilDecided::FEWEST_FOR_SAME - done, 2].max
    end
  end
end
