# frozen_string_literal: true

module Paceline
  module Report
    # The result in plain sentences, starting with the best variant.
    class Answer
      # With more variants than this, only the best gets a sentence, and the others are counted.
      SPELLED_OUT = 3
      STANDINGS = {
        better: "better", same: "the same", worse: "worse", undecided: "undecided"
      }.freeze #: Hash[Symbol, String]

      # The columns for a name in a status line.
      STATUS_NAME = 20

      # The metrics of time. If several got worse, the sentence names only the first.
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

      # The best variant's outcome. A gain with a caveat must not look like a plain one.
      #
      #: () -> Symbol?
      def mood
        best = ranked.first
        return unless best

        outcome = @result.outcome(best)
        (outcome == :better && against(best).any?) ? :warning : outcome
      end

      # The command that adds enough rounds for each undecided variant that has a sentence.
      #
      #: () -> String?
      def next_step
        open = (ranked - counted).select do |comparison|
          comparison.verdict.outcome == :undecided && !@result.doubt(comparison)
        end
        open.map { |comparison| Outlook.new(@result, comparison) }.max_by { _1.more.to_i }&.command
      end

      # The result so far, short enough for a status line. With `drawn`, it has pictures.
      #
      #: (?drawn: bool) -> String
      def standing(drawn: false)
        return figure if @result.names.size == 1

        ranked.first(SPELLED_OUT).map { |comparison| so_far(comparison, drawn) }.join(", ")
      end

      private

      # The picture's scale follows the change and not the interval, so the bar is seen to narrow.
      #
      #: (Comparison, bool) -> String
      def so_far(comparison, drawn)
        name = Columns.short_names(@result.names, STATUS_NAME).fetch(name(comparison), &:itself)
        interval = Cell.interval(comparison.verdict)
        return "#{name}: too early to say" unless interval

        change = comparison.verdict.change
        scale = IntervalPicture.new(@settings.margin, [2 * change.abs, 5 * @settings.margin].max)
        picture = " [#{scale.draw(interval.low, change, interval.high)}]" if drawn
        "#{name} #{Figures.change(change)} (#{CellText.of(interval)})#{picture}"
      end

      #: () -> Array[Comparison]
      def ranked = Ranking.new(@result).comparisons

      #: () -> Array[Comparison]
      def counted = (ranked.size > SPELLED_OUT) ? ranked.drop(1) : []

      #: () -> Array[String]
      def tally
        outcomes = counted.map { |comparison| @result.outcome(comparison) }
        return [] if outcomes.empty?

        if outcomes.uniq.one?
          word = STANDINGS.fetch(outcomes.fetch(0))
          return ["The other #{outcomes.size} variants are all #{word}, against the same baseline."]
        end

        *parts, last = STANDINGS.filter_map do |outcome, word|
          count = outcomes.count(outcome)
          "#{count} #{(count == 1) ? "is" : "are"} #{word}" if count.positive?
        end
        ["Of the other #{outcomes.size} variants, #{parts.join(", ")} and #{last}, " \
          "against the same baseline."]
      end

      #: (String) -> Float?
      def value(metric) = @result.totals.fetch(0).value(Metric.fetch(metric))

      #: (String) -> String
      def number(metric) = Figures.number(value(metric))

      #: (Comparison) -> String
      def name(comparison) = @result.names.fetch(comparison.variant)

      #: () -> String
      def baseline = @result.names.fetch(0)

      #: () -> String
      def figure
        return "starts in #{number("startup_s")} s" if value("cold_startup_s")

        unit = @result.run.unit
        metric = @settings.metric
        if unit == "request" || metric.name == "mean_ms"
          "#{number("mean_ms")} ms #{(unit == "iteration") ? "an" : "a"} #{unit}"
        else
          "#{metric.label} #{number(metric.name)} #{Figures.unit(metric, @result.run)}".strip
        end
      end

      # The sentence of a run with one variant.
      #
      #: () -> String
      def description
        return "#{baseline}: #{figure}." unless @result.run.unit == "request"

        if value("cold_startup_s")
          return "#{baseline} starts in #{number("startup_s")} s, " \
            "and in #{number("cold_startup_s")} s when its caches are cold."
        end

        takes = "#{baseline} takes #{number("mean_ms")} ms a request (p95: #{number("p95_ms")} ms)"
        serves = "serves #{number("throughput_rps")} requests a second"
        return "#{takes}, and #{serves}." unless value("memory_mb")

        "#{takes}, #{serves}, and uses #{number("memory_mb")} MB of memory."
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

      # A narrow interval gets more decimals, so that its ends differ. The change gets them too,
      # if rounding would put it outside the interval.
      #
      #: (Comparison) -> String
      def decided(comparison)
        verdict = comparison.verdict
        decimals = [1, 2].find { |digits| ends(verdict, digits).size == 2 } if ends(verdict).one?
        shown = ends(verdict, decimals)
        inside = inside?(verdict, decimals)
        interval = shown.one? ? "under 0.01% wide" : shown.join(" to ")
        "#{name(comparison)} #{phrase(comparison, (decimals unless inside))} than #{baseline} " \
          "(#{level}: #{interval})#{side_effects(comparison)}."
      end

      # True if the change, rounded as usual, lies between the ends as they are shown.
      #
      #: (Stats::Verdict, Integer?) -> bool
      def inside?(verdict, decimals)
        limits = [verdict.low, verdict.high].map { Figures.rounded_percent(_1.to_f, decimals) }
        Figures.rounded_percent(verdict.change).between?(limits.min.to_f, limits.max.to_f)
      end

      #: (Stats::Verdict, ?Integer?) -> Array[String]
      def ends(verdict, decimals = nil)
        sizes = [verdict.low.to_f.abs, verdict.high.to_f.abs].sort
        sizes.map { |size| Figures.percent(size, decimals) }.uniq
      end

      #: () -> String
      def level = "#{Figures.share(@settings.confidence)} interval"

      #: (Comparison, ?Integer?) -> String
      def phrase(comparison, decimals = nil)
        size = Figures.percent(comparison.verdict.change, decimals)
        label = comparison.metric.label
        up = comparison.verdict.change.positive?
        slower = up ? "slower" : "faster"
        has = size.match?(/\A(8|1[18]\b)/) ? "has an" : "has a"
        return "#{has} #{size} #{slower} first request" if first_request?(comparison.metric)

        case comparison.metric.name
        when "mean_ms", "geomean_ms" then "is #{size} #{slower}"
        when "throughput_rps" then "serves #{size} #{up ? "more" : "fewer"} requests a second"
        when "allocations" then "allocates #{size} #{up ? "more" : "fewer"} objects"
        when "memory_mb" then "uses #{size} #{up ? "more" : "less"} memory"
        when "cpu_ms" then "uses #{size} #{up ? "more" : "less"} CPU"
        when "value", "score" then "#{has} #{size} #{up ? "higher" : "lower"} #{label}"
        when "queries", "instructions", "context_switches"
          "needs #{size} #{up ? "more" : "fewer"} #{label}"
        when "user_ms", "system_ms" then "uses #{size} #{up ? "more" : "less"} #{label}"
        else "#{has} #{size} #{up ? "longer" : "shorter"} #{label}"
        end
      end

      #: (Metric) -> bool
      def first_request?(metric) = metric.name == "mean_ms" && @result.run.command == "startup"

      # The clauses after the verdict. Those that speak against a gain or a tie begin with "but".
      #
      #: (Comparison) -> String
      def side_effects(primary)
        outcome = @result.outcome(primary)
        effects = other_effects(primary)
        subject = "it " if outcome == :undecided
        clauses = effects.map { |other| ", and #{subject}#{phrase(other)}" }

        caveats = against(primary)
        conjunction = %i[better same].include?(outcome) ? "but" : "and"
        clauses << ", #{conjunction} #{caveats.join(", and ")}" if caveats.any?
        clauses.join
      end

      #: (Comparison) -> Array[String]
      def against(primary)
        loss = lost_time(primary)
        [("it #{phrase(loss)}" if loss), *Reservations.new(@result, primary).to_a].compact
      end

      # The same variant's other metrics that have one of these outcomes.
      #
      #: (Comparison, Array[Symbol]) -> Array[Comparison]
      def proven(primary, outcomes)
        @result.comparisons.secondary.select do |other|
          other.variant == primary.variant && outcomes.include?(@result.outcome(other))
        end
      end

      # A change in memory, and one in CPU if it disagrees with the primary metric.
      # An undecided sentence names only a loss in memory.
      #
      #: (Comparison) -> Array[Comparison]
      def other_effects(primary)
        if @result.outcome(primary) == :undecided
          return proven(primary, %i[worse]).select { |other| other.metric.name == "memory_mb" }
        end

        proven(primary, %i[better worse]).select do |other|
          disagrees = other.verdict.outcome != primary.verdict.outcome
          other.metric.name == "memory_mb" || (other.metric.name == "cpu_ms" && disagrees)
        end
      end

      # A proven loss in time, unless the sentence already names one.
      #
      #: (Comparison) -> Comparison?
      def lost_time(primary)
        return if @result.outcome(primary) == :worse && TIMES.include?(primary.metric.name)

        losses = proven(primary, %i[worse]).to_h { |other| [other.metric.name, other] }
        losses.values_at(*TIMES).compact.first
      end

      #: (Comparison) -> String
      def undecided(comparison)
        verdict = comparison.verdict
        opening = "#{name(comparison)} against #{baseline} is undecided " \
          "after #{Figures.count(verdict.rounds, noun)}"
        doubt = @result.doubt(comparison)
        return "#{opening}, because #{doubt}#{side_effects(comparison)}." if doubt

        interval = Figures.interval(verdict)
        measured = interval ? Figures.change(verdict.change) : both_figures(comparison)
        range = interval ? "#{level}: #{interval}" : "too few #{noun}s to tell"
        "#{opening}: #{comparison.metric.label} #{measured} so far (#{range})" \
          "#{side_effects(comparison)}. #{Outlook.new(@result, comparison)}"
      end

      # Without an interval, the two values stand in place of the change.
      #
      #: (Comparison) -> String
      def both_figures(comparison)
        metric = comparison.metric
        own = Figures.number(@result.totals.fetch(comparison.variant).value(metric))
        "#{own} against #{number(metric.name)} #{Figures.unit(metric, @result.run)}".strip
      end

      # Measurements from elsewhere have values, not rounds.
      #
      #: () -> String
      def noun = @result.run.series? ? @result.run.unit : "round"
    end
  end
end
