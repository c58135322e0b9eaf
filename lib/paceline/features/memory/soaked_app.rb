# frozen_string_literal: true

module Paceline
  module Memory
    # Takes an app through the stages of a soak, all in one boot.
    # The round ends with the last stage.
    class SoakedApp < Experiment::Instrument #[Subjects::App]
      # @rbs!
      #   interface _Stage
      #     def perform: (Load::Slice) -> Load::Work
      #     def done?: () -> bool
      #   end
      #   type stage = Object & _Stage

      # Each stage after the readings has this share of the budget, up to that many seconds.
      STAGE_SHARE = 0.04
      STAGE_SECONDS = 8.0

      # @rbs @plan: Plan::Experiment
      # @rbs @log: SoakLog
      # @rbs @deadline: Float
      # @rbs @stages: Array[^() -> stage?]
      # @rbs @stage: stage?

      #: (Subjects::App, Plan::Experiment, SoakLog) -> void
      def initialize(app, plan, log)
        super(app)
        @plan = plan
        @log = log
      end

      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &seen)
        @deadline = Clock.now + @plan.settings.budget - 4 * stage_seconds
        @stages = stages(Workers.new(subject))
        super
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        return super if slice.phase == :warmup

        stage = @stage || next_stage || raise("the soak is over")
        work = stage.perform(slice)
        @stage = stage.done? ? next_stage : stage
        work
      end

      #: () -> bool
      def ends_round? = true

      #: () -> bool
      def finished? = @stage.nil?

      # Work after a response can slow no other variant, so the next request does not wait.
      #
      #: (Float) -> Float
      def settle(quiet) = 0.0

      private

      #: () -> Array[String]
      def probe_parts = %w[gc_profile heap retention]

      #: () -> Float
      def stage_seconds = [@plan.settings.budget * STAGE_SHARE, STAGE_SECONDS].min

      # An app that has reached the memory limit gets as little further work as possible.
      #
      #: (Workers) -> Array[^() -> stage?]
      def stages(workers)
        seconds = -> { (@log.ending == "limit") ? 0.0 : stage_seconds } #: ^() -> Float
        runner = ActionRunner.new(subject, @plan.scenario.actions)
        [
          -> { GrowthStage.new(subject, workers, @log, @plan.settings, @deadline) },
          -> { GcStage.new(subject, workers, @log, seconds.call, @plan.settings.requests) },
          -> { EndpointStage.new(runner, workers, @log, seconds.call) },
          -> { RetentionStage.new(runner, workers, @log, seconds.call) if ruby_leak? }
        ]
      end

      #: () -> bool
      def ruby_leak? = @log.leaking.include?(:ruby)

      #: () -> stage?
      def next_stage = @stages.shift&.call
    end
  end
end
