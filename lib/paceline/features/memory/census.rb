# frozen_string_literal: true

module Paceline
  module Memory
    # Repeats each action by itself. That gives the objects that each endpoint
    # allocates and, for a leak, the bytes that each action leaves behind.
    class Census
      WALKS = (3..100) #: Range[Integer]

      # @rbs @walker: Walker
      # @rbs @workers: Workers
      # @rbs @notebook: Notebook
      # @rbs @seconds: Float
      # @rbs @gauge: Array[String]
      # @rbs @left: Array[Scenario::Action]
      # @rbs @allocations: Hash[Integer, Array[Integer]]
      # @rbs @walks: Integer
      # @rbs @requests: Integer
      # @rbs @deadline: Float
      # @rbs @weight: Float

      #: (Walker, Workers, Notebook, Float) -> void
      def initialize(walker, workers, notebook, seconds)
        @walker = walker
        @workers = workers
        @notebook = notebook
        @seconds = seconds / walker.actions.size
        @gauge = notebook.leaking.empty? ? [] : notebook.diagnosis.gauge
        @left = walker.actions.dup
        @allocations = Hash.new { |all, endpoint| all[endpoint] = [] }
        @walks = @requests = 0
      end

      # An action's first walk is not weighed: it replaces what the server still held of another's last request.
      #
      #: (Load::Slice) -> Load::Work
      def perform(slice)
        work = count(slice)
        if (@walks += 1) == 1
          @weight = weigh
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

      # Asking allocates too, and two questions in a row show how much.
      #
      #: (Load::Slice) -> Load::Work
      def count(slice)
        first = @workers.allocations
        before = @workers.allocations
        asking = before - first
        @walker.walk(@left.fetch(0), slice) do |endpoint|
          now = @workers.allocations
          @allocations[endpoint] << now - before - asking if now >= before
          before = now
        end
      end

      #: () -> Float
      def weigh = @gauge.empty? ? 0.0 : @workers.read.first.then { |reading| @gauge.sum(0.0) { |part| reading.part(part) } }

      #: () -> void
      def finish_action
        action = @left.fetch(0)
        kept = {"name" => action.name, "endpoints" => action.steps.map(&:endpoint),
                "bytes_per_request" => ((weigh - @weight) / [@requests, 1].max).round}
        allocations = @allocations.sort.map do |endpoint, counts|
          {"endpoint" => endpoint, "requests" => counts.size, "objects" => [counts.sum.fdiv(counts.size).round, 0].max}
        end
        actions = [*@notebook.actions&.map(&:to_h), *([kept] if @gauge.any?)]
        @notebook.note("allocations" => allocations, "actions" => actions)
        @left.shift
        @walks = @requests = 0
      end
    end
  end
end
