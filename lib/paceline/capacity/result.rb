# frozen_string_literal: true

module Paceline
  module Capacity
    # What a climb found. A variant's figures are those at its capacity, or at its first step if it has none.
    class Result < Report::LoadResult
      COLUMNS = %w[throughput_rps p50_ms p95_ms p99_ms memory_mb].freeze #: Array[String]

      # @rbs @climbs: Array[Climb]?

      #: () -> Array[Climb]
      def climbs = (@climbs ||= names.map { |name| Climb.new(name, run, unit, slo) })

      #: () -> Array[Run::Measurement]
      def totals = (@totals ||= climbs.map { |climb| Run::Measurement.pool([(climb.best || climb.failure)&.measurement].compact) })

      #: () -> Array[String]
      def sentences = ["The target: #{slo}.", *climbs.map { |climb| sentence(climb) }].rotate

      #: () -> Array[Report::Tables::table]
      def tables = climbs.select { |climb| climb.steps.any? }.map { |climb| table(climb) }

      #: () -> Array[[String, String]]
      def warnings
        bound = climbs.select { |climb| climb.limit == "generator" }.map do |climb|
          ["generator_saturated", "The load generator was at its limit when #{climb.name} missed the target. Raise --processes."]
        end #: Array[[String, String]]
        bound + Report::Warnings.new(self).to_a(%w[stopped_early cpu_throttled warmup_unfinished])
      end

      #: () -> Hash[String, untyped]
      def to_h = super.merge("slo" => slo.limits)

      private

      #: () -> String
      def unit = run.head.dig("plan", "capacity", "unit")

      #: () -> Slo
      def slo = Slo.new(run.head.dig("plan", "capacity", "slo"))

      #: (Climb) -> String
      def sentence(climb)
        best = climb.best
        beyond = climb.failure&.then { |step| "at #{climb.label(step)}, #{climb.outcome(step)}" }
        return beyond ? "#{climb.name} holds no step: #{beyond}." : "#{climb.name} finished no step." unless best

        rate = Report::Figures.number(best.measurement.value(Metric.fetch("throughput_rps")))
        "#{climb.name} holds #{"at least " unless climb.limit == "server"}#{climb.label(best)}, " \
          "serving #{rate} requests a second; #{beyond || "no higher load was tried"}."
      end

      #: (Climb) -> Report::Tables::table
      def table(climb)
        rows = climb.steps.map do |step|
          values = COLUMNS.map { |name| Report::Figures.number(step.measurement.value(Metric.fetch(name))) }
          [climb.label(step), *values, Report::Figures.percent(step.measurement.error_share), climb.outcome(step)]
        end
        [[climb.name, "req/s", "p50 (ms)", "p95 (ms)", "p99 (ms)", "memory (MB)", "failed", "outcome"], *rows]
      end

      #: (Integer) -> Hash[String, untyped]
      def variant_hash(variant)
        climb = climbs.fetch(variant)
        steps = climb.steps.map do |step|
          tally = step.measurement.tally
          {unit => step.load, "holds" => step.misses.empty?, "misses" => step.misses, "requests" => tally.times.count,
           "errors" => tally.counts[:errors], "metrics" => metrics_hash(step.measurement)}
        end
        super.merge("capacity" => {unit => climb.held, "limit" => climb.limit}, "steps" => steps)
      end
    end
  end
end
