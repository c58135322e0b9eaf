# frozen_string_literal: true

module Paceline
  module Experiment
    # The one loop: rounds, until the stopping policy has had enough.
    class Runner
      # @rbs!
      #   interface _Policy
      #     def rounds_left: (Report::Result) -> Integer
      #     def dropped: (Report::Result) -> Array[String]
      #   end

      # @rbs @subjects: Array[Subject::_Api]
      # @rbs @settings: Plan::Settings
      # @rbs @writer: Run::Writer
      # @rbs @progress: Progress

      #: (Array[Subject::_Api], Plan::Settings, Run::Writer, Progress) -> void
      def initialize(subjects, settings, writer, progress)
        @subjects = subjects
        @settings = settings
        @writer = writer
        @progress = progress
      end

      # Each look reads the run folder, so the verdict that stops a run is the one
      # that any later report of it gives.
      #
      #: (_Policy, ?kind: Symbol) -> void
      def run(policy, kind: :timed)
        folder = Run::Folder.new(@writer.dir, kind: kind)
        dropped = [] #: Array[String]
        1.step do |index|
          @progress.round = index
          size_mb = folder.rounds.flat_map(&:measurements).filter_map { |part| part.record["memory_mb"] }.max
          Round.new(index, @subjects, @settings, @writer.round(index, kind), @progress, kind: kind).run(without: dropped, size_mb: size_mb)
          result = Report::Result.new(folder.reload)
          dropped = policy.dropped(result)
          left = policy.rounds_left(result)
          @progress.round_done(result, left)
          break if left.zero?
        end
      end
    end
  end
end
