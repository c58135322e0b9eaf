# frozen_string_literal: true

require "fileutils"

module Paceline
  module Ci
    # The exact counts of one metric by endpoint. They come from a diagnostic round,
    # which is a run of its own inside the gate's.
    class Counts
      # @rbs @dir: String
      # @rbs @metric: Metric

      #: (String, Metric) -> void
      def initialize(run_dir, metric)
        @dir = File.join(run_dir, "counts", metric.name)
        @metric = metric
      end

      # Counts on the session's subjects, unless a resumed run has the counts already.
      #
      #: (Session) -> void
      def take(session)
        return if round

        FileUtils.rm_rf(@dir)
        session.progress.say("Counting #{@metric.name} for each endpoint")
        plan = session.plan
        counters = session.apps.map { |app| Counter.new(app, plan.scenario, @metric) }
        session.nested(@dir) do |inner|
          inner.begin("compare", plan.to_h(counters.map(&:variant)))
          inner.measure(Experiment::FixedRounds.new(1), subjects: counters,
            settings: settings(plan), kind: :diagnostic)
        end
      end

      # The baseline's count and the variant's, for each pass through the scenario.
      #
      #: (String, Integer?) -> Array[[Float, Float]]
      def pairs(variant, endpoint)
        parts = round&.pair(variant)
        return [] if parts.nil? || parts.empty?

        before, after = parts.map { |part| counts(part, endpoint&.to_s || Counter::ALL) }
        pairs = [] #: Array[[Float, Float]]
        before&.zip(after || []) { |one, other| pairs << [one, other] if one && other }
        pairs
      end

      private

      # One count for each pass. It is nil for a pass that did not reach the endpoint.
      #
      #: (Run::Measurement, String) -> Array[Float?]
      def counts(part, key) = part.raw("passes").map { |pass| pass[key] }

      #: (Plan::Experiment) -> Plan::Settings
      def settings(plan)
        own = plan.settings
        Plan::Settings.new(seed: own.seed, timeout: own.timeout, allow_errors: own.allow_errors,
          at_once: own.at_once, warmup: 0)
      end

      #: () -> Run::Round?
      def round
        return unless File.exist?(File.join(@dir, "run.json"))

        Run::Folder.new(@dir, kind: :diagnostic).rounds.first
      end
    end
  end
end
