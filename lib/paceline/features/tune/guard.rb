# frozen_string_literal: true

module Paceline
  module Tune
    # Stops a subject at the sentry's deadline, turns its failure into a `Dropout`, and adds its
    # peak memory to what is observed.
    class Guard < Experiment::Instrument #[Experiment::Subject]
      # @rbs @sentry: Sentry
      # @rbs @peak: Peak

      #: (Subjects::Workshop, Plan::Variant, Sentry) -> Guard
      def self.of(workshop, variant, sentry)
        new(workshop.subject(variant), sentry)
      rescue Error => error
        raise Dropout.new(variant.name, error.message)
      end

      #: (Experiment::Subject, Sentry) -> void
      def initialize(subject, sentry)
        super(subject)
        @sentry = sentry
      end

      #: () -> void
      def prepare = guarded { subject.prepare }

      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &seen)
        guarded { super }
        @peak = Peak.new(launch, guarded { subject.observe })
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
        raise OutOfTime if @sentry.late?

        yield
      rescue InputError, FailedRequests
        raise
      rescue Error, SystemCallError => error
        raise Dropout.new(name, error.message)
      end
    end
  end
end
