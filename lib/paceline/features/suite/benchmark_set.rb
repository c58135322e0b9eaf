# frozen_string_literal: true

module Paceline
  module Suite
    # All benchmarks under one variant, as one subject. Each slice runs the next benchmark.
    class BenchmarkSet < Experiment::Subject
      attr_reader :name #: String

      # @rbs @parts: Array[Experiment::Subject]
      # @rbs @last: Experiment::Subject

      # One prepared set for each variant.
      #
      #: (Subjects::Workshop) -> Array[Experiment::Subject]
      def self.all(workshop)
        plan = workshop.plan
        unless workshop.is_a?(Subjects::CommandWorkshop) && plan.is_a?(Plan::Benchmarks)
          raise ArgumentError, "not the workshop of a suite"
        end

        parts = plan.files.each_with_index.filter_map do |file, endpoint|
          workshop.progress.step("Trying #{file.name}")
          next Forum.all(plan, workshop, endpoint) if file.path == Forum::SCRIPT

          workshop.subjects.map { |subject| prepare_part(workshop, subject, file, endpoint) }
        end
        raise Error.new(workshop.notes.map(&:last).join(" "), code: :setup_failed) if parts.empty?

        names = workshop.subjects.map(&:name)
        names.zip(parts.transpose).map { |name, own| new(name, own.to_a) }
      end

      #: (Subjects::CommandWorkshop, Experiment::Subject, Plan::BenchmarkFile, Integer)
      #    -> Experiment::Subject
      def self.prepare_part(workshop, subject, file, endpoint)
        variant = Plan::Variant.new("#{file.name} under #{subject.name}", subject.variant.knobs)
        program = workshop.program(variant, subject.launch, file.command_line)
        kind = file.worker? ? Subjects::Worker : Subjects::Command
        kind.new(program, endpoint: endpoint).tap(&:prepare)
      end
      private_class_method :prepare_part

      #: (String, Array[Experiment::Subject]) -> void
      def initialize(name, parts)
        @name = name
        @parts = parts
        @last = parts.fetch(0)
      end

      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &on_request) = @parts.each { |part| part.start(round, &on_request) }

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        @last = @parts.fetch(slice.index % @parts.size)
        work = @last.perform(slice)
        Load::Work.new(work.samples, seconds: work.seconds, done: work.done)
      end

      #: (Float) -> Float
      def settle(quiet) = @last.settle(quiet)

      #: () -> Experiment::Observation
      def observe
        seen = @parts.map(&:observe)
        Experiment::Observation.new(
          facts: seen.map(&:facts).max_by(&:size) || {}, notes: seen.flat_map(&:notes).uniq,
          restless: seen.any?(&:restless), warmup: seen.filter_map(&:warmup).max.to_i * @parts.size
        )
      end

      #: () -> Float
      def cpu_seconds = @parts.sum(0.0, &:cpu_seconds)

      #: () -> Array[Integer]
      def pids = @parts.flat_map(&:pids)

      #: () -> String
      def log = @parts.map(&:log).join

      #: () -> void
      def stop = @parts.each(&:stop)
    end
  end
end
