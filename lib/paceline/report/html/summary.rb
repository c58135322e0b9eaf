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

        # A matrix has a sentence for each variant. That of the best leads, and the plot shows the rest.
        #
        #: () -> Markup
        def answer
          sentences = result.sentences
          own = (primary.size > UNFOLDED) ? sentences & Answer.new(result).sentences : [] #: Array[String]
          best = own[primary.index { |comparison| comparison.variant == leader }.to_i]
          first, *rest = [*best, *(sentences - own)]
          others = (own - [best]).map { |sentence| tag("p", sentence) }
          Markup.join([
            tag("h1", first), rest.map { |sentence| tag("p", sentence, class: "answer") },
            (tag("details", tag("summary", "The other #{others.size} variants, in words"), others) if others.any?)
          ])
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

          wanted = [*(metric.name if primary.any?), *(result.is_a?(LoadResult) ? LOAD_TILES : TILES), *run.metrics.map(&:name)]
          known = run.metrics.select { |each| total(leader).value(each) }
          shown = wanted.uniq.flat_map { |name| known.select { |each| each.name == name } }.first(4)
          note = tag("p", "#{name(leader)} against #{name(0)}:", class: "note") if primary.size > 1
          [note, tag("div", shown.map { |each| tile(each) }, class: "tiles")].compact
        end

        #: (Metric) -> Markup
        def tile(metric)
          before = tag("small", "#{Figures.number(total(0).value(metric))} \u2192 ") unless leader.zero?
          value = tag("p", before, Figures.number(total(leader).value(metric)), class: "value")
          tag("div", tag("p", metric.title(run.unit), class: "note"), value, judgement(result.comparisons.find(leader, metric)))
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
