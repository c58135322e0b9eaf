# frozen_string_literal: true

module Paceline
  module Subjects
    # A long-lived process as a subject, started anew for each round. A slice is one
    # batch of iterations. A subclass says how the process starts.
    class Batches < Experiment::Subject
      # Long enough for the pipe's delay not to matter, and short enough for lockstep.
      SECONDS = 0.02
      MOST = 1 << 32
      WARMUP_SECONDS = 0.3
      WARMUP_BATCHES = 3..15

      attr_reader :variant #: Plan::Variant

      # Whether it answers with values of its own, once it has answered at all.
      attr_reader :reports #: bool?

      # @rbs @metric: String
      # @rbs @fixed: Integer?
      # @rbs @endpoint: Integer
      # @rbs @iterations: Integer
      # @rbs @batch_seconds: Float
      # @rbs @conversation: Conversation?
      # @rbs @tree: Sandbox::ProcessTree?
      # @rbs @idle: Sandbox::Idle

      # `metric` is that of the values which it may report.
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
        @conversation = spawn_for(round)
        @idle = Sandbox::Idle.new(@tree = Sandbox::ProcessTree.new(conversation.child.pid))
        @iterations = @fixed || 1
        ask
        nil while fit(ask) > 2
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        cpu = cpu_seconds
        reply = ask
        used = cpu_seconds
        amounts = {"cpu_ms" => ((used - cpu) * 1000 / @iterations if used.positive?), @metric => mean(reply),
                   "allocations" => reply.allocations&.fdiv(@iterations)&.round(2)&.to_f}
        sample = Load::Sample.new(@endpoint, slice.phase, reply.start, reply.seconds / @iterations)
        fit(reply) if slice.phase == :warmup
        Load::Work.new([sample], seconds: reply.seconds, done: 1.0, amounts: amounts.compact)
      end

      #: (Float) -> Float
      def settle(quiet) = @idle.wait(quiet)

      #: () -> Experiment::Observation
      def observe
        Experiment::Observation.new(facts: facts, memory_mb: @tree&.memory_mb, notes: notes,
          restless: @idle.restless, warmup: (WARMUP_SECONDS / @batch_seconds).ceil.clamp(WARMUP_BATCHES))
      end

      #: () -> Float
      def cpu_seconds = @tree&.cpu_seconds || 0.0

      #: () -> Array[Integer]
      def pids = @tree&.pids || []

      #: () -> void
      def stop
        @conversation&.close
        @tree&.close
        @conversation = @tree = nil
      end

      private

      #: (Experiment::Round::Key) -> Conversation
      def spawn_for(round) = raise(NotImplementedError)

      #: () -> Array[[String, String]]
      def notes = []

      #: () -> Conversation
      def conversation = @conversation || raise("#{name} is not running")

      #: () -> Conversation::Reply
      def ask = note(conversation.ask(@iterations))

      #: (Conversation::Reply) -> Conversation::Reply
      def note(reply)
        raise Error, "The worker #{name} answers now with OK and now with values. Keep to one." if @reports == reply.values.nil?

        @reports = !reply.values.nil?
        @batch_seconds = reply.seconds
        reply
      end

      # Sizes the next batch, and says by how much it grew. A worker's own value may
      # be that of the whole batch, so such batches keep one size in all variants.
      #
      #: (Conversation::Reply) -> Float
      def fit(reply)
        return 1.0 if @fixed || reports

        before = @iterations
        @iterations = [(before * [SECONDS / reply.seconds, 10.0].min).round, 1].max
        raise Error, "The worker #{name} takes no longer for more iterations. Have it do its work N times." if @iterations > MOST

        @iterations.fdiv(before)
      end

      #: (Conversation::Reply) -> Float?
      def mean(reply)
        values = reply.values or return
        return Stats::Summary.mean(values) if values.sum.positive? && values.none?(&:negative?)

        raise Error, "The worker #{name} answered #{values.min}, and a change in percent needs values above zero. " \
          "If its clock is too coarse, raise --iterations."
      end
    end
  end
end
