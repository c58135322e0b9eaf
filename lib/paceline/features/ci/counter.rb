# frozen_string_literal: true

module Paceline
  module Ci
    # An app whose slice walks every action several times, and counts each request's
    # queries or allocations. Watching queries allocates, so it counts only one of them.
    class Counter
      # The first passes fill caches, and are not counted.
      UNCOUNTED = 5
      PASSES = 20

      # The key of a pass's mean over all endpoints, by the actions' weights.
      ALL = "all"

      # @rbs @app: Subjects::App
      # @rbs @script: Scenario::Script
      # @rbs @queries: bool
      # @rbs @allocated: Integer

      #: (Subjects::App, Scenario::Script, Metric) -> void
      def initialize(app, script, metric)
        @app = app
        @script = script
        @queries = metric.name == "queries"
        @allocated = 0
      end

      #: () -> String
      def name = @app.name

      #: () -> void
      def prepare = @app.prepare

      # The app is left as it was, for the timed rounds.
      #
      #: (Experiment::Round::Key) { (Load::Sample, untyped) -> void } -> void
      def start(round, &seen)
        probe = @app.launch.probe
        before = probe.dup
        probe["parts"] = [*probe["parts"], "queries"] if @queries
        begin
          @app.start(round, &seen)
        ensure
          probe.replace(before)
        end
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        samples = [] #: Array[Load::Sample]
        passes = Array.new(UNCOUNTED + PASSES) { |number| pass(Seed.derive(slice.seed, number), samples) }
        samples.each { |sample| sample.phase = slice.phase }
        Load::Work.new(samples, seconds: samples.sum(0.0, &:seconds), done: samples.count(&:ok?).to_f,
          facts: {"passes" => passes.drop(UNCOUNTED)})
      end

      #: (Float) -> Float
      def settle(quiet) = @app.settle(quiet)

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

      # Each action once. The mean count of a request, by the endpoint's number.
      #
      #: (Integer, Array[Load::Sample]) -> Hash[String, Float]
      def pass(seed, samples)
        rows = [] #: Array[[String, Float, Integer]]
        @script.actions.each do |action|
          @app.walk(action, Seed.derive(seed, action.name)) do |sample, _|
            samples << sample
            rows << [sample.endpoint.to_s, action.weight, count]
          end
        end
        rows.group_by { |endpoint, _, _| endpoint }.merge(ALL => rows).transform_values do |own|
          own.sum(0.0) { |_, weight, found| weight * found } / own.sum(0.0) { |_, weight, _| weight }
        end
      end

      # What was counted since the last call. Asking allocates too, as much each time, and that is taken off.
      #
      #: () -> Integer
      def count
        @app.settle(0.0)
        return @app.ask("queries", true).sum { |answer| answer.fetch("count") } if @queries

        before = @allocated
        first = allocated
        @allocated = allocated
        [first - before - (@allocated - first), 0].max
      end

      #: () -> Integer
      def allocated = @app.ask("counters").sum { |answer| answer.fetch("total_allocated_objects") }
    end
  end
end
