# frozen_string_literal: true

module Paceline
  module Subjects
    # A long-lived process as a subject, started anew for each round. A slice is one
    # batch of iterations. A subclass says how the process starts.
    class Batches < Experiment::Subject
      # A batch's length: long enough to hide the pipe's delay, and short enough for lockstep.
      SECONDS = 0.02
      MOST_ITERATIONS = 1 << 32
      WARMUP_SECONDS = 0.3
      WARMUP_BATCHES = 3..15

      attr_reader :variant #: Plan::Variant

      # True if it answers with its own values. Nil until its first answer.
      attr_reader :reports #: bool?

      # @rbs @metric: String
      # @rbs @fixed: Integer?
      # @rbs @endpoint: Integer
      # @rbs @iterations: Integer
      # @rbs @batch_seconds: Float
      # @rbs @connection: WorkerConnection?
      # @rbs @tree: Sandbox::ProcessTree?
      # @rbs @idle: Sandbox::Idle

      # `metric` names the values that it may report.
      #
      #: (Plan::Variant, ?metric: String, ?iterations: Integer?, ?endpoint: Integer) -> void
      def initialize(variant, metric: "value", iterations: nil, endpoint: 0)
        @variant = variant
        @metric = metric
        @fixed = iterations
        @endpoint = endpoint
      end

      # The first batch also waits for the process to load.
      #
      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round)
        @connection = spawn_for(round)
        tree = @tree = Sandbox::ProcessTree.new(connection.child.pid)
        @idle = Sandbox::Idle.new(tree)
        @iterations = @fixed || 1
        run_batch
        loop { break if fit(run_batch) <= 2 }
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        cpu = cpu_seconds
        reply = run_batch
        used = cpu_seconds
        amounts = {
          "cpu_ms" => ((used - cpu) * 1000 / @iterations if used.positive?), @metric => mean(reply),
          "allocations" => reply.allocations&.fdiv(@iterations)&.round(2)&.to_f
        }
        sample = Load::Sample.new(@endpoint, slice.phase, reply.start, reply.seconds / @iterations)
        fit(reply) if slice.phase == :warmup
        Load::Work.new([sample], seconds: reply.seconds, done: 1.0, amounts: amounts.compact)
      end

      #: (Float) -> Float
      def settle(quiet) = @idle.wait(quiet)

      #: () -> Experiment::Observation
      def observe
        Experiment::Observation.new(
          facts: facts, memory_mb: @tree&.memory_mb, notes: notes, restless: @idle.restless,
          warmup: (WARMUP_SECONDS / @batch_seconds).ceil.clamp(WARMUP_BATCHES)
        )
      end

      #: () -> Float
      def cpu_seconds = @tree&.cpu_seconds || 0.0

      #: () -> Array[Integer]
      def pids = @tree&.pids || []

      #: () -> void
      def stop
        @connection&.close
        @tree&.close
        @connection = @tree = nil
      end

      private

      #: (Experiment::Round::Key) -> WorkerConnection
      def spawn_for(round) = raise(NotImplementedError)

      #: () -> Array[[String, String]]
      def notes = []

      #: () -> WorkerConnection
      def connection = @connection || raise("#{name} is not running")

      #: () -> WorkerConnection::Reply
      def run_batch = note(connection.ask(@iterations))

      #: (WorkerConnection::Reply) -> WorkerConnection::Reply
      def note(reply)
        if @reports == reply.values.nil?
          raise Error.new("The worker #{name} answers now with OK and now with values.",
            code: :worker_failed, remedy: "Keep to one.")
        end

        @reports = !reply.values.nil?
        @batch_seconds = reply.seconds
        reply
      end

      # Sizes the next batch, and returns the factor by which it grew. A worker's own value may
      # be for the whole batch, so its batches keep one size in all variants.
      #
      #: (WorkerConnection::Reply) -> Float
      def fit(reply)
        return 1.0 if @fixed || reports

        before = @iterations
        @iterations = [(before * [SECONDS / reply.seconds, 10.0].min).round, 1].max
        if @iterations > MOST_ITERATIONS
          raise Error.new("The worker #{name} takes no longer for more iterations.",
            code: :worker_failed, remedy: "Have it do its work N times.")
        end

        @iterations.fdiv(before)
      end

      #: (WorkerConnection::Reply) -> Float?
      def mean(reply)
        values = reply.values
        return unless values
        return Stats::Summary.mean(values) if values.sum.positive? && values.none?(&:negative?)

        raise Error.new("The worker #{name} answered #{values.min}, " \
          "and a change in percent needs values above zero.", code: :worker_failed,
          remedy: "If its clock is too coarse, raise --iterations.")
      end
    end
  end
end
