# frozen_string_literal: true

module Paceline
  module Report
    # The result in plain sentences, the best variant's first.
    class Answer
      # With more variants than this, only the best gets a sentence, and the others are counted.
      SPELLED_OUT = 3
      STANDINGS = {better: "better", same: "the same", worse: "worse", undecided: "undecided"}.freeze #: Hash[Symbol, String]

      # The metrics of time, in the order in which a loss in one speaks for the rest.
      TIMES = %w[mean_ms geomean_ms p50_ms p95_ms p99_ms throughput_rps].freeze #: Array[String]

      # @rbs @result: Result
      # @rbs @settings: Run::Settings

      #: (Result) -> void
      def initialize(result)
        @result = result
        @settings = result.run.settings
      end

      #: () -> Array[String]
      def sentences
        return ["No round was finished, so there is no verdict."] if @result.rounds.zero?
        return [description] if @result.names.size == 1

        [*(ranked - counted).map { |comparison| sentence(comparison) }, *tally]
      end

      # The sentences of the variants that were only counted.
      #
      #: () -> Array[String]
      def others = counted.map { |comparison| sentence(comparison) }

      # How things stand, short enough for a status line.
      #
      #: () -> String
      def standing
        return figure if @result.names.size == 1

        ranked.first(SPELLED_OUT).map do |comparison|
          "#{name(comparison)} #{Figures.change(comparison.verdict.change)} " \
            "(#{Figures.interval(comparison.verdict) || "no interval yet"})"
        end.join(", ")
      end

      private

      #: () -> Array[Comparison]
      def ranked = Ranking.new(@result).comparisons

      #: () -> Array[Comparison]
      def counted = ranked.then { |all| all.drop((all.size > SPELLED_OUT) ? 1 : all.size) }

      #: () -> Array[String]
      def tally
        outcomes = counted.map { |comparison| @result.outcome(comparison) }
        return [] if outcomes.empty?
        return ["The other #{outcomes.size} variants are all #{STANDINGS.fetch(outcomes.fetch(0))}, against the same baseline."] if outcomes.uniq.one?

        parts = STANDINGS.filter_map do |outcome, word|
          count = outcomes.count(outcome)
          "#{count} #{(count == 1) ? "is" : "are"} #{word}" if count.positive?
        end
        ["Of the other #{outcomes.size} variants, #{parts.join(", ").sub(/, (?!.*,)/, " and ")}, against the same baseline."]
      end

      #: (String) -> Float?
      def value(metric) = @result.totals.fetch(0).value(Metric.fetch(metric))

      #: (Comparison) -> String
      def name(comparison) = @result.names.fetch(comparison.variant)

      #: () -> String
      def baseline = @result.names.fetch(0)

      #: () -> String
      def figure
        return "starts in #{Figures.number(value("startup_s"))} s" if value("cold_startup_s")

        metric = (@result.run.unit == "request") ? Metric.fetch("mean_ms") : @settings.metric
        return "#{metric.label} #{Figures.number(value(metric.name))} #{metric.unit}".strip unless metric.name == "mean_ms"

        "#{Figures.number(value("mean_ms"))} ms #{(@result.run.unit == "iteration") ? "an" : "a"} #{@result.run.unit}"
      end

      #: () -> String
      def description
        return "#{baseline}: #{figure}." unless @result.run.unit == "request"

        if (cold = value("cold_startup_s"))
          return "#{baseline} starts in #{Figures.number(value("startup_s"))} s, and in #{Figures.number(cold)} s when its caches are cold."
        end

        memory = value("memory_mb")&.then { |size| ", and uses #{Figures.number(size)} MB of memory" }
        "#{baseline} takes #{Figures.number(value("mean_ms"))} ms a request (p95: #{Figures.number(value("p95_ms"))} ms), " \
          "#{"and " unless memory}serves #{Figures.number(value("throughput_rps"))} requests a second#{memory}."
      end

      #: (Comparison) -> String
      def sentence(comparison)
        verdict = comparison.verdict
        case @result.outcome(comparison)
        when :undecided then undecided(comparison)
        when :same
          "#{name(comparison)} has the same #{comparison.metric.label} as #{baseline}, " \
            "within #{Figures.share(@settings.margin)} " \
            "(#{level}: #{Figures.interval(verdict)})#{side_effects(comparison)}."
        else decided(comparison)
        end
      end

      # A narrow interval gets the decimals that tell its ends apart, and so does a change that rounding would put outside it.
      #
      #: (Comparison) -> String
      def decided(comparison)
        verdict = comparison.verdict
        decimals = [1, 2].find { |digits| ends(verdict, digits).size == 2 } if ends(verdict, nil).one?
        shown = ends(verdict, decimals)
        inside = Figures.percent(verdict.change).to_f.between?(shown.fetch(0).to_f, shown.fetch(-1).to_f)
        "#{name(comparison)} #{phrase(comparison, (decimals unless inside))} than #{baseline} " \
          "(#{level}: #{shown.one? ? "under 0.01% wide" : shown.join(" to ")})#{side_effects(comparison)}."
      end

      #: (Stats::Verdict, Integer?) -> Array[String]
      def ends(verdict, decimals) = [verdict.low.to_f, verdict.high.to_f].map(&:abs).sort.map { |edge| Figures.percent(edge, decimals) }.uniq

      #: () -> String
      def level = "#{Figures.share(@settings.confidence)} interval"

      #: (Comparison, ?Integer?) -> String
      def phrase(comparison, decimals = nil)
        size = Figures.percent(comparison.verdict.change, decimals)
        up = comparison.verdict.change.positive?
        case comparison.metric.name
        when ("mean_ms" if @result.run.command == "startup") then "has a #{size} #{up ? "slower" : "faster"} first request"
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

      # All that stands after the verdict itself. What speaks against a gain or a tie begins with "but".
      #
      #: (Comparison) -> String
      def side_effects(primary)
        effects = other_effects(primary)
        against = [*lost_time(primary, effects)&.then { |loss| "it #{phrase(loss)}" }, *Reservations.new(@result, primary).to_a]
        joint = %i[better same].include?(@result.outcome(primary)) ? "but" : "and"
        undecided = @result.outcome(primary) == :undecided
        [*effects.map { |other| ", and #{"it " if undecided}#{phrase(other)}" }, *(", #{joint} #{against.join(", and ")}" if against.any?)].join
      end

      #: (Comparison, Array[Symbol]) -> Array[Comparison]
      def proven(primary, outcomes)
        @result.comparisons.secondary.select { |other| other.variant == primary.variant && outcomes.include?(@result.outcome(other)) }
      end

      # Memory, and CPU where it tells another story than the primary metric. Without a verdict, only a loss of memory.
      #
      #: (Comparison) -> Array[Comparison]
      def other_effects(primary)
        return proven(primary, %i[worse]).select { |other| other.metric.name == "memory_mb" } if @result.outcome(primary) == :undecided

        proven(primary, %i[better worse]).select do |other|
          other.metric.name == "memory_mb" || (other.metric.name == "cpu_ms" && other.verdict.outcome != primary.verdict.outcome)
        end
      end

      # A proven loss in time, unless the sentence tells of one already. Work after the response
      # lowers the throughput, and is told as CPU.
      #
      #: (Comparison, Array[Comparison]) -> Comparison?
      def lost_time(primary, told)
        return if @result.outcome(primary) == :worse && TIMES.include?(primary.metric.name)

        more_cpu = told.any? { |other| other.metric.name == "cpu_ms" && other.verdict.outcome == :worse }
        losses = proven(primary, %i[worse]).to_h { |other| [other.metric.name, other] }
        losses.values_at(*(more_cpu ? TIMES - ["throughput_rps"] : TIMES)).compact.first
      end

      #: (Comparison) -> String
      def undecided(comparison)
        verdict = comparison.verdict
        opening = "#{name(comparison)} against #{baseline} is undecided after #{Figures.count(verdict.rounds, noun)}"
        return "#{opening}, because #{@result.doubt(comparison)}#{side_effects(comparison)}." if @result.doubt(comparison)

        interval = Figures.interval(verdict)
        measured = interval ? Figures.change(verdict.change) : both_figures(comparison)
        range = interval ? "#{level}: #{interval}" : "too few #{noun}s for an interval"
        "#{opening}: #{comparison.metric.label} #{measured} so far (#{range})#{side_effects(comparison)}. #{Outlook.new(@result, comparison)}"
      end

      # As in the tables, no change is given that has no interval.
      #
      #: (Comparison) -> String
      def both_figures(comparison)
        values = [comparison.variant, 0].map { |side| Figures.number(@result.totals.fetch(side).value(comparison.metric)) }
        "#{values.join(" against ")} #{comparison.metric.unit}".strip
      end

      # Measurements from elsewhere have no rounds, but values.
      #
      #: () -> String
      def noun = @result.run.series? ? @result.run.unit : "round"
    end
  end
end
