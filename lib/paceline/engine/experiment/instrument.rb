# frozen_string_literal: true

require "forwardable"

module Paceline
  module Experiment
    # Adds something to one subject, such as a profiler or an audit, and takes its place in the
    # rounds. It passes every call on to the subject. A subclass overrides the hooks it needs:
    #
    # - `probe_parts` and `probe_settings`, for what the probe must load in the process
    # - `start`, `perform`, `settle` and `observe`, which call `super` for the usual behaviour
    # - `ends_round?` and `finished?`, for a round that ends on a condition
    #
    # The probe has the extra parts only from `start` to `stop`, so no other round loads them.
    #
    # @rbs generic S < Subject
    class Instrument < Subject
      extend Forwardable

      attr_reader :subject #: S

      # @rbs @usual_probe: Hash[String, untyped]?

      def_delegators :subject, :name, :variant, :launch, :prepare, :perform, :settle, :observe,
        :ends_round?, :finished?, :ask, :facts, :cpu_seconds, :database_seconds, :pids, :log,
        :discard

      #: (S) -> void
      def initialize(subject)
        @subject = subject
      end

      #: (Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &on_request)
        extend_probe if probe_parts.any?
        subject.start(round, &on_request)
      end

      #: () -> void
      def stop
        subject.stop
      ensure
        restore_probe
      end

      private

      # Names of files in probe/paceline_probe.
      #
      #: () -> Array[String]
      def probe_parts = []

      # Settings that those parts read.
      #
      #: () -> Hash[String, untyped]
      def probe_settings = {}

      #: () -> void
      def extend_probe
        probe = launch.probe
        @usual_probe ||= probe.dup
        probe.merge!(probe_settings, {"parts" => Array(probe["parts"]) | probe_parts})
      end

      #: () -> void
      def restore_probe
        usual = @usual_probe
        launch.probe.replace(usual) if usual
        @usual_probe = nil
      end
    end
  end
end
