# frozen_string_literal: true

module Paceline
  module Capacity
    # What a capacity search found. A variant's figures are those at its capacity, or at its first
    # step if no step held.
    class Result < Report::LoadResult
      COLUMNS = %w[p50_ms p95_ms p99_ms memory_mb].freeze #: Array[String]

      # @rbs @variant_steps: Array[VariantSteps]?

      #: () -> Array[VariantSteps]
      def variant_steps = (@variant_steps ||= names.map { |name| VariantSteps.new(name, run, slo) })

      #: () -> Array[Run::Measurement]
      def totals
        @totals ||= variant_steps.map do |variant|
          step = variant.best || variant.failure
          Run::Measurement.pool([step&.measurement].compact)
        end
      end

      #: () -> Array[String]
      def sentences
        variant_steps.flat_map { |variant| [sentence(variant), *reasons(variant)] } << target
      end

      #: () -> Array[String]
      def footnotes = []

      #: () -> bool
      def climb? = true

      #: (String, Integer) -> Array[Hash[Symbol, untyped]]
      def load_steps(percentile, variants)
        variant_steps.first(variants).flat_map do |variant|
          variant.steps.map do |step|
            rate = step.measurement.value(Metric.fetch("throughput_rps"))
            time = slo.time(percentile, step.measurement)
            figures = "#{Figures.number(rate)} req/s, #{percentile} #{Figures.number(time)} ms"
            {variant: variant.name, load: step.load, rate: rate, time: time, missed: !step.holds?,
             tip: "#{variant.name} at #{step.label}\n#{figures}\n#{step.outcome}"}
          end
        end
      end

      #: () -> Array[Table]
      def tables = variant_steps.map { |variant| table(variant) }.reject(&:empty?)

      #: () -> Array[[String, String]]
      def warnings
        bound = variant_steps.select { |variant| variant.limit == :generator }.map do |variant|
          ["generator_saturated", "The load generator was at its limit " \
            "when #{variant.name} missed the target. Raise --processes."]
        end #: Array[[String, String]]
        bound + Report::Warnings.new(self).to_a(%w[stopped_early cpu_throttled warmup_unfinished])
      end

      #: () -> Hash[String, untyped]
      def to_h = super.merge("slo" => slo.limits)

      private

      #: () -> Slo
      def slo = Slo.new(run.plan.capacity.slo)

      #: () -> String
      def target
        advice = " It has no time limit, so any wait passes; add one, like --slo p99=300ms."
        "The target: #{slo}.#{advice unless slo.timed?}"
      end

      # Why requests failed, in the steps with too many failures. Each reason is given once.
      #
      #: (VariantSteps) -> Array[String]
      def reasons(variant)
        failing = variant.steps.select { |step| slo.too_many_errors?(step.measurement) }
        firsts = failing.map do |step|
          [step.label, step.measurement.first_failure.to_s.lines.first.to_s.chomp]
        end
        firsts.uniq(&:last).map { |label, first| "At #{label}, the first failure was #{first}" }
      end

      #: (VariantSteps) -> String
      def sentence(variant)
        name = title(variant.name)
        best = variant.best
        missed = describe_failure(variant.failure)
        return "#{name} finished no step." unless best || missed
        return "#{name} misses the target even at the lowest load: #{missed}." unless best

        "#{name} holds #{"at least " unless variant.limit == :server}#{best.label}, " \
          "serving #{throughput(best.measurement)} requests a second; " \
          "#{missed || "no higher load was tried"}."
      end

      #: (VariantSteps::Step?) -> String?
      def describe_failure(step)
        return unless step

        "at #{step.label}, #{futile?(step.measurement) ? "no action succeeded" : step.outcome}"
      end

      #: (VariantSteps) -> Table
      def table(variant)
        rows = variant.steps.map do |step|
          part = step.measurement
          values = COLUMNS.map { |name| Cell::Number.new(part.value(Metric.fetch(name))) }
          failed = Cell::Share.new(part.error_share)
          [step.label, throughput_cell(part), *values, failed, step.outcome]
        end
        columns = ["req/s", "p50 (ms)", "p95 (ms)", "p99 (ms)", "memory (MB)", "failed", "outcome"]
        Table.new([variant.name, *columns], rows, title: "Load steps of #{variant.name}")
      end

      #: (Integer) -> Hash[String, untyped]
      def variant_hash(index)
        variant = variant_steps.fetch(index)
        unit = run.plan.capacity.unit
        steps = variant.steps.map do |step|
          tally = step.measurement.tally
          {unit => step.load, "holds" => step.holds?, "misses" => step.misses,
           "requests" => tally.times.count, "errors" => tally.counts[:errors],
           "metrics" => metrics_hash(step.measurement)}
        end
        capacity = {unit => variant.best&.load, "limit" => variant.limit.to_s}
        super.merge("capacity" => capacity, "steps" => steps)
      end
    end
  end
end
