# frozen_string_literal: true

module Paceline
  module Memory
    # An app whose timed slices go through the stages of a soak, all in one boot.
    # The round ends when the last stage does.
    class Soak
      # @rbs!
      #   interface _Stage
      #     def perform: (Load::Slice) -> Load::Work
      #     def done?: () -> bool
      #   end

      PARTS = %w[gc_profile heap retention].freeze #: Array[String]

      # Each stage after the readings has this share of the budget, up to that many seconds.
      STAGE_SHARE = 0.04
      STAGE_SECONDS = 8.0

      # @rbs @app: Subjects::App
      # @rbs @plan: Plan::Experiment
      # @rbs @notebook: Notebook
      # @rbs @deadline: Float
      # @rbs @stages: Array[^() -> _Stage?]
      # @rbs @stage: _Stage?

      #: (Subjects::App, Plan::Experiment, Notebook) -> void
      def initialize(app, plan, notebook)
        @app = app
        @plan = plan
        @notebook = notebook
        app.launch.probe["parts"] = Array(app.launch.probe["parts"]) | PARTS
      end

      #: () -> String
      def name = @app.name

      #: () -> void
      def prepare = @app.prepare

      #: (Experiment::Round::Key) { (Load::Sample, untyped) -> void } -> void
      def start(round, &seen)
        @deadline = Clock.now + @plan.settings.budget - 4 * stage_seconds
        @stages = stages(Workers.new(@app))
        @app.start(round, &seen)
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        return @app.perform(slice) if slice.phase == :warmup

        stage = @stage || next_stage || raise("the soak is over")
        work = stage.perform(slice)
        @stage = stage.done? ? next_stage : stage
        @stage ? work : Load::Work.new(work.samples, seconds: work.seconds, done: work.done, facts: {"finished" => true})
      end

      # No twin could be slowed by work after a response, so requests follow each other at once.
      #
      #: (Float) -> Float
      def settle(quiet) = 0.0

      #: () -> Experiment::Observation
      def observe = @app.observe

      #: () -> Float
      def cpu_seconds = @app.cpu_seconds

      #: () -> Array[Integer]
      def pids = @app.pids

      #: () -> String
      def log = @app.log

      #: () -> void
      def stop = @app.stop

      private

      #: () -> Float
      def stage_seconds = [@plan.settings.budget * STAGE_SHARE, STAGE_SECONDS].min

      # An app that has run into the memory limit gets as little more work as can be.
      #
      #: (Workers) -> Array[^() -> _Stage?]
      def stages(workers)
        seconds = -> { (@notebook["ending"] == "limit") ? 0.0 : stage_seconds } #: ^() -> Float
        walker = Walker.new(@app, @plan.scenario.actions)
        [
          -> { Readings.new(@app, workers, @notebook, @plan.settings, @deadline) },
          -> { Collections.new(@app, workers, @notebook, seconds.call, @plan.settings.requests) },
          -> { Census.new(walker, workers, @notebook, seconds.call) },
          -> { Trace.new(walker, workers, @notebook, seconds.call) if @notebook.leaking.include?("ruby") }
        ]
      end

      #: () -> _Stage?
      def next_stage = @stages.shift&.call
    end
  end
end
