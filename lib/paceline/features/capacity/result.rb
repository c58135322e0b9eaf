# frozen_string_literal: true

module Paceline
  module Capacity
    # What a climb found. A variant's figures are those at its capacity, or at its first step if it has none.
    class Result < Report::LoadResult
      COLUMNS = %w[p50_ms p95_ms p99_ms memory_mb].freeze #: Array[String]

      # @rbs @climbs: Array[Climb]?

      #: () -> Array[Climb]
      def climbs = (@climbs ||= names.map { |name| Climb.new(name, run, unit, slo) })

      #: () -> Array[Run::Measurement]
      def totals = (@totals ||= climbs.map { |climb| Run::Measurement.pool([(climb.best || climb.failure)&.measurement].compact) })

      #: () -> Array[String]
      def sentences = [*climbs.flat_map { |climb| [sentence(climb), *reasons(climb)] }, target]

      #: () -> Array[String]
      def footnotes = []

      #: () -> bool
      def climb? = true

      #: (String, Integer) -> Array[Hash[Symbol, untyped]]
      def load_steps(percentile, variants)
        climbs.first(variants).flat_map do |climb|
          climb.steps.map do |step|
            rate = step.measurement.value(Metric.fetch("throughput_rps"))
            time = step.measurement.tally.times.percentile(percentile.delete("p").to_f)
            {variant: climb.name, load: step.load, rate: rate, time: time, missed: step.misses.any?,
             tip: "#{climb.name} at #{climb.label(step)}\n" \
               "#{Figures.number(rate)} req/s, #{percentile} #{Figures.number(time)} ms\n#{climb.outcome(step)}"}
          end
        end
      end

      #: () -> Array[Table]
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
      def unit = run.plan.capacity.unit

      #: () -> Slo
      def slo = Slo.new(run.plan.capacity.slo)

      #: () -> String
      def target = "The target: #{slo}.#{" It has no time limit, so any wait passes; add one, like --slo p99=300ms." unless slo.timed?}"

      # Why requests failed in the steps that missed for that, each reason once.
      #
      #: (Climb) -> Array[String]
      def reasons(climb)
        firsts = climb.steps.select { |step| slo.too_many_errors?(step.measurement) }
          .map { |step| [climb.label(step), step.measurement.first_failure.to_s.lines.first.to_s.chomp] }
        firsts.uniq(&:last).map { |label, first| "At #{label}, the first failure was #{first}" }
      end

      #: (Climb) -> String
      def sentence(climb)
        best = climb.best
        name = title(climb.name)
        beyond = climb.failure&.then do |step|
          "at #{climb.label(step)}, #{futile?(step.measurement) ? "no action succeeded" : climb.outcome(step)}"
        end
        return beyond ? "#{name} misses the target even at the lowest load: #{beyond}." : "#{name} finished no step." unless best

        "#{name} holds #{"at least " unless climb.limit == "server"}#{climb.label(best)}, " \
          "serving #{throughput(best.measurement)} requests a second; #{beyond || "no higher load was tried"}."
      end

      #: (Climb) -> Table
      def table(climb)
        rows = climb.steps.map do |step|
          part = step.measurement
          values = COLUMNS.map { |name| Cell::Number.new(part.value(Metric.fetch(name))) }
          failed = Cell::Share.new(part.error_share)
          [climb.label(step), throughput_cell(part), *values, failed, climb.outcome(step)]
        end
        columns = ["req/s", "p50 (ms)", "p95 (ms)", "p99 (ms)", "memory (MB)", "failed", "outcome"]
        Table.new([climb.name, *columns], rows)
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
