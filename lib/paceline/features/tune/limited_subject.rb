# frozen_string_literal: true

module Paceline
  module Tune
    # Stops a subject at the deadline, and turns its failure into a `Dropout`.
    # It also adds the peak memory to what is observed.
    class LimitedSubject < Experiment::Instrument #[Experiment::Subject]
      # @rbs @limits: ProcessLimits
      # @rbs @peak: PeakMemory

      # It adds no work to the process, so it may share a core if its subject may.
      def_delegators :subject, :core_clock?, :use_core_clock, :next_endpoint

      #: (Subjects::Workshop, Plan::Variant, ProcessLimits) -> LimitedSubject
      def self.of(workshop, variant, limits)
        new(workshop.subject(variant), limits)
      rescue Error => error
        raise Dropout.new(variant.name, error.message)
      end

      #: (Experiment::Subject, ProcessLimits) -> void
      def initialize(subject, limits)
        super(subject)
        @limits = limits
      end

      #: () -> void
      def prepare = guarded { subject.prepare }

      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &seen)
        guarded { super }
        @peak = PeakMemory.new(launch, guarded { subject.observe })
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &log) = guarded { subject.perform(slice, &log) }

      #: (Float) -> Float
      def settle(quiet) = guarded { subject.settle(quiet) }

      #: () -> Experiment::Observation
      def observe
        seen = guarded { subject.observe }.dup
        seen.facts = seen.facts.merge("peak_mb" => @peak.megabytes(seen, pids))
        seen
      end

      private

      #: [T] () { () -> T } -> T
      def guarded
        raise OutOfTime if @limits.late?

        yield
      rescue InputError, FailedRequests
        raise
      rescue Error, SystemCallError => error
        raise Dropout.new(name, error.message)
      end
    end
  end
end
