# frozen_string_literal: true

module Paceline
  module Ci
    # Walks every action of an app several times, and counts each request's queries or
    # allocations. It counts only one of the two, because watching queries allocates.
    class Counter < Experiment::Instrument #[Subjects::App]
      # The first passes fill caches, and are not counted.
      UNCOUNTED = 5
      PASSES = 20

      # The key of a pass's mean over all endpoints, weighted by action.
      ALL = "all"

      Count = Struct.new(
        :endpoint, #: String
        :weight, #: Float
        :value #: Integer
      )

      # @rbs @script: Scenario::Script
      # @rbs @queries: bool
      # @rbs @allocated: Integer

      #: (Subjects::App, Scenario::Script, Metric) -> void
      def initialize(app, script, metric)
        super(app)
        @script = script
        @queries = metric.name == "queries"
        @allocated = 0
      end

      # One slice holds all the passes.
      #
      #: () -> bool
      def ends_round? = true

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        samples = [] #: Array[Load::Sample]
        passes = Array.new(UNCOUNTED + PASSES) do |number|
          pass(Seed.derive(slice.seed, number), slice.phase) { |sample| samples << sample }
        end
        Load::Work.of(samples, facts: {"passes" => passes.drop(UNCOUNTED)})
      end

      private

      #: () -> Array[String]
      def probe_parts = @queries ? ["queries"] : []

      # Walks each action once. Returns the mean count of a request, by the endpoint's number.
      #
      #: (Integer, Symbol) { (Load::Sample) -> void } -> Hash[String, Float]
      def pass(seed, phase)
        counts = [] #: Array[Count]
        @script.actions.each do |action|
          subject.walk(action, Seed.derive(seed, action.name), phase: phase) do |sample, _|
            yield sample
            counts << Count.new(sample.endpoint.to_s, action.weight, count)
          end
        end
        counts.group_by(&:endpoint).merge(ALL => counts).transform_values { |own| mean(own) }
      end

      #: (Array[Count]) -> Float
      def mean(counts)
        counts.sum(0.0) { |count| count.weight * count.value } / counts.sum(0.0, &:weight)
      end

      # The count since the last call. Asking allocates too, the same amount each time.
      # So it asks twice, and subtracts that amount.
      #
      #: () -> Integer
      def count
        settle(0.0)
        return ask("queries", true).sum { |answer| answer.fetch("count") } if @queries

        before = @allocated
        first = allocated
        @allocated = allocated
        [first - before - (@allocated - first), 0].max
      end

      #: () -> Integer
      def allocated = ask("counters").sum { |answer| answer.fetch("total_allocated_objects") }
    end
  end
end
