# frozen_string_literal: true

module Paceline
  module Report
    # The result in plain sentences, one for each variant.
    class Answer
      # @rbs @result: Result
      # @rbs @settings: Hash[String, untyped]

      #: (Result) -> void
      def initialize(result)
        @result = result
        @settings = result.run.settings
      end

      #: () -> Array[String]
      def sentences
        return ["No round was finished, so there is no verdict."] if @result.rounds.zero?
        return [description] if @result.names.size == 1

        @result.comparisons.primary.map { |comparison| sentence(comparison) }
      end

      # How things stand, short enough for a status line.
      #
      #: () -> String
      def standing
        return figure if @result.names.size == 1

        @result.comparisons.primary.map do |comparison|
          "#{name(comparison)} #{Figures.change(comparison.verdict.change)} " \
            "(#{Figures.interval(comparison.verdict) || "no interval yet"})"
        end.join(", ")
      end

      private

      #: (String) -> Float?
      def value(metric) = @result.totals.fetch(0).value(Metric.fetch(metric))

      #: (Comparison) -> String
      def name(comparison) = @result.names.fetch(comparison.variant)

      #: () -> String
      def baseline = @result.names.fetch(0)

      #: () -> String
      def figure
        metric = Metric.fetch((@result.run.unit == "request") ? "mean_ms" : @settings.fetch("metric"))
        return "#{metric.label} #{Figures.number(value(metric.name))} #{metric.unit}".strip unless metric.name == "mean_ms"

        "#{Figures.number(value("mean_ms"))} ms #{(@result.run.unit == "iteration") ? "an" : "a"} #{@result.run.unit}"
      end

      #: () -> String
      def description
        return "#{baseline}: #{figure}." unless @result.run.unit == "request"

        if (cold = value("cold_startup_s"))
          return "#{baseline} starts in #{Figures.number(value("startup_s"))} s, and in #{Figures.number(cold)} s when its caches are cold."
        end

        "#{baseline} takes #{Figures.number(value("mean_ms"))} ms a request (p95: #{Figures.number(value("p95_ms"))} ms), " \
          "serves #{Figures.number(value("throughput_rps"))} requests a second, " \
          "and uses #{Figures.number(value("memory_mb"))} MB of memory."
      end

      #: (Comparison) -> String
      def sentence(comparison)
        verdict = comparison.verdict
        case @result.outcome(comparison)
        when :undecided then undecided(comparison)
        when :same
          "#{name(comparison)} has the same #{comparison.metric.label} as #{baseline}, " \
            "within #{Figures.share(@settings.fetch("margin"))} " \
            "(#{level}: #{Figures.interval(verdict)})#{side_effects(comparison)}."
        else
          ends = [verdict.low.to_f, verdict.high.to_f].map(&:abs).sort.map { |edge| Figures.percent(edge) }
          "#{name(comparison)} #{phrase(comparison)} than #{baseline} " \
            "(#{level}: #{ends.join(" to ")})#{side_effects(comparison)}."
        end
      end

      #: () -> String
      def level = "#{Figures.share(@settings.fetch("confidence"))} interval"

      #: (Comparison) -> String
      def phrase(comparison)
        size = Figures.percent(comparison.verdict.change)
        up = comparison.verdict.change.positive?
        case comparison.metric.name
        when "mean_ms", "geomean_ms" then "is #{size} #{up ? "slower" : "faster"}"
        when "throughput_rps" then "serves #{size} #{up ? "more" : "fewer"} requests a second"
        when "allocations" then "allocates #{size} #{up ? "more" : "fewer"} objects"
        when "memory_mb" then "uses #{size} #{up ? "more" : "less"} memory"
        when "cpu_ms" then "uses #{size} #{up ? "more" : "less"} CPU"
        when "value", "score" then "has a #{size} #{up ? "higher" : "lower"} #{comparison.metric.label}"
        when "queries", "instructions", "context_switches" then "needs #{size} #{up ? "more" : "fewer"} #{comparison.metric.label}"
        when "user_ms", "system_ms" then "uses #{size} #{up ? "more" : "less"} #{comparison.metric.label}"
        else "has a #{size} #{up ? "longer" : "shorter"} #{comparison.metric.label}"
        end
      end

      # Memory, and CPU where it tells another story than the primary metric.
      #
      #: (Comparison) -> String
      def side_effects(primary)
        others = @result.comparisons.secondary.select do |other|
          next false unless other.variant == primary.variant && %i[better worse].include?(@result.outcome(other))

          other.metric.name == "memory_mb" || (other.metric.name == "cpu_ms" && other.verdict.outcome != primary.verdict.outcome)
        end
        others.map { |other| ", and #{phrase(other)}" }.join
      end

      #: (Comparison) -> String
      def undecided(comparison)
        verdict = comparison.verdict
        opening = "#{name(comparison)} against #{baseline} is undecided after #{Figures.count(verdict.rounds, noun)}"
        return "#{opening}, because #{@result.doubt(comparison)}." if @result.doubt(comparison)

        interval = Figures.interval(verdict)
        measured = "#{comparison.metric.label} #{Figures.change(verdict.change)} so far"
        range = interval ? "#{level}: #{interval}" : "too few #{noun}s for an interval"
        "#{opening}: #{measured} (#{range}). #{outlook(comparison)}"
      end

      # Measurements from elsewhere have no rounds, but values.
      #
      #: () -> String
      def noun = @result.run.head["series"] ? @result.run.unit : "round"

      #: (Comparison) -> String
      def outlook(comparison)
        return "A verdict needs more #{noun}s." if @result.run.head["series"] || !@result.run.paired?

        needed = comparison.judge.rounds_needed(comparison.verdict, useful: false)
        return "At this spread no run is likely to decide it; widen --margin or quieten the machine." unless needed

        more = [needed - comparison.verdict.rounds, 1].max
        "A verdict needs about #{Figures.count(more, "more round")} (#{Figures.duration(more * @result.round_seconds)})."
      end
    end
  end
end
