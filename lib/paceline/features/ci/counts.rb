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

      #: (Plan::Experiment, Array[untyped], Experiment::Progress) -> void
      def take(plan, apps, progress)
        return if round

        FileUtils.rm_rf(@dir)
        progress.say("Counting #{@metric.name} for each endpoint")
        writer = Run::Writer.new(@dir, plan.secrets)
        writer.begin("compare", plan.to_h(apps.map(&:variant)))
        kept = plan.settings.to_h.slice("seed", "timeout", "allow_errors", "at_once")
        settings = Plan::Settings.new(kept.merge("warmup" => 0))
        counters = apps.map { |app| Counter.new(app, plan.scenario, @metric) }
        Experiment::Runner.new(counters, settings, writer, progress).run(Experiment::FixedRounds.new(1), kind: :diagnostic)
        writer.amend("ending" => {"status" => "done"})
        writer.close
      end

      # The baseline's count and the variant's, for each pass through the scenario.
      #
      #: (String, Integer?) -> Array[[Float, Float]]
      def pairs(variant, endpoint)
        before, after = round&.pair(variant).to_a.map { |part| part.record.fetch("passes") }
        before.to_a.zip(after.to_a).filter_map do |one, other|
          key = endpoint&.to_s || Counter::ALL
          [one.fetch(key), other.fetch(key)] if one.key?(key) && other.key?(key)
        end
      end

      private

      #: () -> Run::Round?
      def round = (Run::Folder.new(@dir, kind: :diagnostic).rounds.first if File.exist?(File.join(@dir, "run.json")))
    end
  end
end
