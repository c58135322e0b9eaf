# frozen_string_literal: true

module Paceline
  module Suite
    # All benchmarks under one variant, as one subject. Its slices go round them.
    class Rotation < Experiment::Subject
      attr_reader :name #: String

      # @rbs @parts: Array[Experiment::Subject]
      # @rbs @last: Experiment::Subject

      # One for each variant, prepared.
      #
      #: (Subjects::CommandWorkshop) -> Array[Experiment::Subject]
      def self.all(workshop)
        plan = workshop.plan #: untyped
        parts = plan.benchmarks.each_with_index.filter_map do |benchmark, endpoint|
          workshop.progress.step("Trying #{benchmark.name}")
          (benchmark.path == Forum::SCRIPT) ? Forum.all(workshop, endpoint) : plain(workshop, benchmark, endpoint)
        end
        raise Error, workshop.notes.map(&:last).join(" ") if parts.empty?

        workshop.subjects.zip(parts.transpose).map { |subject, own| new(subject.name, own || []) }
      end

      #: (Subjects::CommandWorkshop, Benchmark, Integer) -> Array[Experiment::Subject]
      def self.plain(workshop, benchmark, endpoint)
        workshop.subjects.map do |subject|
          variant = Plan::Variant.new("#{benchmark.name} under #{subject.name}", subject.variant.knobs)
          program = workshop.program(variant, subject.launch, benchmark.line)
          (benchmark.worker? ? Subjects::Worker : Subjects::Command).new(program, endpoint: endpoint).tap(&:prepare)
        end
      end
      private_class_method :plain

      #: (String, Array[Experiment::Subject]) -> void
      def initialize(name, parts)
        @name = name
        @parts = parts
        @last = parts.fetch(0)
      end

      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &seen) = @parts.each { |part| part.start(round, &seen) }

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        work = (@last = @parts.fetch(slice.index % @parts.size)).perform(slice)
        Load::Work.new(work.samples, seconds: work.seconds, done: work.done)
      end

      #: (Float) -> Float
      def settle(quiet) = @last.settle(quiet)

      #: () -> Experiment::Observation
      def observe
        seen = @parts.map(&:observe)
        Experiment::Observation.new(facts: seen.map(&:facts).max_by(&:size) || {}, notes: seen.flat_map(&:notes).uniq,
          restless: seen.any?(&:restless), warmup: seen.filter_map(&:warmup).max.to_i * @parts.size)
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
