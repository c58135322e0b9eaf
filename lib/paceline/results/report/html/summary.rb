# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # The first screen: the answer, the warnings, the interval and the main figures.
      class Summary < Topic
        UNFOLDED = 3
        TILES = %w[mean_ms p95_ms cpu_ms memory_mb].freeze #: Array[String]
        LOAD_TILES = %w[throughput_rps p50_ms p99_ms memory_mb].freeze #: Array[String]

        #: () -> Array[block]
        def blocks = [answer, *warnings, *IntervalPlot.new(result).blocks, *tiles]

        private

        # The best variant's sentence leads. Those that a matrix only counts are folded.
        #
        #: () -> Markup
        def answer
          first, *rest = result.sentences
          own = Answer.new(result) if primary.size > Answer::SPELLED_OUT
          others = (own && own.sentences.first == first) ? own.others : [] #: Array[String]
          folded = tag("details", tag("summary", "The other #{others.size} variants, in words"), others.map { |line| tag("p", line) })
          Markup.join([tag("h1", unbroken(first.to_s)), rest.map { |line| tag("p", unbroken(line), class: "answer") }, (folded if others.any?)])
        end

        # No line ends between a number and its unit.
        #
        #: (String) -> Array[untyped]
        def unbroken(sentence)
          sentence.scrub.split(/(\d[\d.,]* (?:ms|s|min|h|MB)\b)/).each_with_index.map do |part, index|
            index.odd? ? tag("span", part, class: "unbroken") : part
          end
        end

        # Each kind of warning is in sight, though a matrix may repeat it for every variant.
        #
        #: () -> Array[Markup]
        def warnings
          kinds = result.warnings.group_by(&:first).map do |code, found|
            lines = found.map { |_, message| tag("p", message, " ", tag("code", code)) }
            next lines if lines.size <= UNFOLDED

            [lines.first, tag("details", tag("summary", "#{lines.size - 1} more like it"), lines.drop(1))]
          end
          if kinds.empty?
            []
          else
            [tag("aside", tag("h3", result.warnings.one? ? "Warning" : "Warnings"), kinds, class: "warnings")]
          end
        end

        #: () -> Integer
        def leader = (ranked - [0]).first || 0

        # Other kinds of result know better what their main figures are.
        #
        #: () -> Array[Markup]
        def tiles
          return [] unless run.rounds.any? && [Result, LoadResult].include?(result.class)

          wanted = [*(metric.name if primary.any?), *usual_tiles, *run.metrics.map(&:name)]
          known = run.metrics.select { |each| total(leader).value(each) }
          shown = wanted.uniq.flat_map { |name| known.select { |each| each.name == name } }.first(4)
          note = tag("p", "#{name(leader)} against #{name(0)}:", class: "note") if primary.size > 1
          [note, tag("div", shown.map { |each| tile(each) }, class: "tiles")].compact
        end

        #: () -> Array[String]
        def usual_tiles
          return LOAD_TILES if result.is_a?(LoadResult)

          (run.command == "startup") ? [] : TILES
        end

        #: (Metric) -> Markup
        def tile(metric)
          before = tag("small", "#{Figures.number(total(0).value(metric))} \u2192 ") unless leader.zero?
          value = tag("p", before, Figures.number(total(leader).value(metric)), class: "value")
          tag("div", tag("p", Figures.title(metric, run), class: "note"), value, judgement(result.comparisons.find(leader, metric)))
        end

        #: (Comparison?) -> Markup?
        def judgement(comparison)
          return unless comparison

          outcome = result.outcome(comparison).to_s
          change = Figures.change(comparison.verdict.change) if comparison.verdict.low
          tag("p", tag("span", [change, outcome].compact.join(" "), class: "outcome #{outcome}"))
        end
      end
    end
  end
end
