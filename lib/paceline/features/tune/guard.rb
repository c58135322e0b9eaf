# frozen_string_literal: true

module Paceline
  module Tune
    # A subject that keeps to a sentry's deadline, names itself when it fails, and
    # adds its peak of memory to what is observed.
    class Guard
      # @rbs @subject: untyped
      # @rbs @sentry: Sentry
      # @rbs @peak: Peak

      #: (untyped, Plan::Variant, Sentry) -> Guard
      def self.of(workshop, variant, sentry)
        new(workshop.subject(variant), sentry)
      rescue Error => error
        raise Dropout.new(variant.name, error.message)
      end

      #: (untyped, Sentry) -> void
      def initialize(subject, sentry)
        @subject = subject
        @sentry = sentry
      end

      #: () -> String
      def name = @subject.name

      #: () -> void
      def prepare = guarded { @subject.prepare }

      #: (Experiment::Round::Key) { (Load::Sample, untyped) -> void } -> void
      def start(round, &seen)
        guarded { @subject.start(round, &seen) }
        @peak = Peak.new(launch, guarded { @subject.observe })
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &log) = guarded { @subject.perform(slice, &log) }

      #: (Float) -> Float
      def settle(quiet) = guarded { @subject.settle(quiet) }

      #: () -> Experiment::Observation
      def observe
        seen = guarded { @subject.observe }.dup
        seen.facts = seen.facts.merge("peak_mb" => @peak.megabytes(seen, pids))
        seen
      end

      #: () -> Float
      def cpu_seconds = @subject.cpu_seconds

      #: () -> Array[Integer]
      def pids = @subject.pids

      #: () -> String
      def log = @subject.log

      #: () -> void
      def stop = @subject.stop

      #: () -> Sandbox::Launch
      def launch = @subject.launch

      # Frees the disk of an app's copy.
      #
      #: () -> void
      def discard
        @subject.discard if @subject.is_a?(Subjects::App)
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
