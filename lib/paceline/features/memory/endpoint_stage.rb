# frozen_string_literal: true

module Paceline
  module Memory
    # Repeats each action by itself. That gives the objects that each endpoint
    # allocates and, for a leak, the bytes that each action leaves behind.
    class EndpointStage
      WALKS = (3..100) #: Range[Integer]

      # @rbs @runner: ActionRunner
      # @rbs @workers: Workers
      # @rbs @log: SoakLog
      # @rbs @seconds: Float
      # @rbs @leak_measure: Array[Reading::part]
      # @rbs @left: Array[Scenario::Action]
      # @rbs @allocations: Hash[Integer, Array[Integer]]
      # @rbs @walks: Integer
      # @rbs @requests: Integer
      # @rbs @deadline: Float
      # @rbs @bytes_before: Float

      #: (ActionRunner, Workers, SoakLog, Float) -> void
      def initialize(runner, workers, log, seconds)
        @runner = runner
        @workers = workers
        @log = log
        @seconds = seconds / runner.actions.size
        @leak_measure = log.leaking.empty? ? [] : log.diagnosis.leak_measure
        @left = runner.actions.dup
        @allocations = Hash.new { |all, endpoint| all[endpoint] = [] }
        @walks = @requests = 0
      end

      # An action's first walk is not measured: it frees what the server held of the last request.
      #
      #: (Load::Slice) -> Load::Work
      def perform(slice)
        work = count(slice)
        if (@walks += 1) == 1
          @bytes_before = leak_bytes
          @deadline = Clock.now + @seconds
        else
          @requests += work.samples.size
          finish_action if @walks > WALKS.end || (@walks > WALKS.begin && Clock.now >= @deadline)
        end
        work
      end

      #: () -> bool
      def done? = @left.empty?

      private

      # A question to the workers allocates too. Two questions in a row show how much.
      #
      #: (Load::Slice) -> Load::Work
      def count(slice)
        first = @workers.allocations
        before = @workers.allocations
        asking = before - first
        @runner.walk(@left.fetch(0), slice) do |endpoint|
          now = @workers.allocations
          @allocations[endpoint] << now - before - asking if now >= before
          before = now
        end
      end

      #: () -> Float
      def leak_bytes = @leak_measure.empty? ? 0.0 : @workers.read.first.sum(*@leak_measure)

      #: () -> void
      def finish_action
        action = @left.fetch(0)
        kept = {"name" => action.name, "endpoints" => action.steps.map(&:endpoint),
                "bytes_per_request" => ((leak_bytes - @bytes_before) / [@requests, 1].max).round}
        allocations = @allocations.sort.map do |endpoint, counts|
          objects = [counts.sum.fdiv(counts.size).round, 0].max
          {"endpoint" => endpoint, "requests" => counts.size, "objects" => objects}
        end
        actions = [*@log.actions&.map(&:to_h), *([kept] if @leak_measure.any?)]
        @log.note("allocations" => allocations, "actions" => actions)
        @left.shift
        @walks = @requests = 0
      end
    end
  end
end
