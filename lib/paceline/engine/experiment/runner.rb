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

      # After each round, the policy sees the run as it is read back from its folder. So the
      # verdict that stops a run is the one that any later report gives.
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
        dropped, left = finished.empty? ? [without, 1] : look(policy, Report::Result.new(folder))
        @progress.say(COMPLETE) if left <= 0 && kind == :timed
        return if left <= 0

        old = OldBoots.for(@subjects, @settings, @writer, @progress) if kind == :timed
        indexes = shard.indexes.lazy.reject { |index| finished.include?(index) }
        indexes.each_with_index do |index, place|
          @progress.round = index
          if elsewhere
            elsewhere.call(indexes.drop(place), dropped)
          else
            measure(index, kind, dropped, folder, place.zero? ? old : nil)
          end
          old&.take_turn(folder.reload.rounds.fetch(-1))
          result = Report::Result.new(folder.reload)
          dropped, left = look(policy, result)
          @progress.round_done(result, left)
          break if left <= 0
        end
      ensure
        old&.stop
      end

      private

      #: (_Policy, Report::Result) -> [Array[String], Integer]
      def look(policy, result) = [policy.dropped(result), policy.rounds_left(result)]

      #: (Integer, Symbol, Array[String], Run::Folder, OldBoots?) -> void
      def measure(index, kind, dropped, folder, old_boots)
        measurements = folder.rounds.flat_map(&:measurements)
        size_mb = measurements.filter_map(&:memory_mb).max
        subjects = old_boots&.subjects || @subjects
        writer = @writer.round(index, kind)
        round = Round.new(index, subjects, @settings, writer, @progress, kind: kind)
        round.run(without: dropped, size_mb: size_mb, old_boots: old_boots)
      end
    end
  end
end
