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
        def blocks
          biggest = BiggestChange.new(result).blocks
          plot = IntervalPlot.new(result).blocks
          [answer, *biggest, *next_step, *warnings, *plot, *tiles, *Glossary.new(result).blocks]
        end

        private

        #: () -> Markup
        def answer
          first, *rest = result.sentences
          paragraphs = rest.map { |line| tag("p", unbroken(line), class: "answer") }
          Markup.join([tag("h1", unbroken(first.to_s)), paragraphs, other_variants(first)])
        end

        # The sentences of the variants that a matrix only counts. A kind of result that leads
        # with a sentence of its own has none.
        #
        #: (String?) -> Markup?
        def other_variants(headline)
          return unless primary.size > Answer::SPELLED_OUT

          answer = Answer.new(result)
          lines = answer.others.map { |line| tag("p", line) }
          return if lines.empty? || answer.sentences.first != headline

          tag("details", tag("summary", "The other #{lines.size} variants, in words"), lines)
        end

        #: () -> Array[Markup]
        def next_step
          command = result.next_step
          command ? listing("To settle it", command) : []
        end

        # Keeps each number on the same line as its unit. A path may wrap after a slash.
        #
        #: (String) -> Markup::content
        def unbroken(sentence)
          parts = sentence.scrub.split(/(\d[\d.,]* (?:ms|s|min|h|MB)\b)/)
          parts.each_with_index.map do |part, index|
            index.odd? ? tag("span", part, class: "unbroken") : Markup.wrapping(part, %r{(?<=\w/)})
          end
        end

        # A matrix may repeat a warning for every variant. Then only the first is unfolded.
        #
        #: () -> Array[Markup]
        def warnings
          all = result.warnings
          return [] if all.empty?

          kinds = all.group_by(&:first).map do |code, found|
            lines = found.map { |_, message| tag("p", message, " ", tag("code", code)) }
            next lines if lines.size <= UNFOLDED

            summary = tag("summary", "#{lines.size - 1} more like it")
            [lines.first, tag("details", summary, lines.drop(1))]
          end
          [tag("aside", tag("h3", all.one? ? "Warning" : "Warnings"), kinds, class: "warnings")]
        end

        # The main figures of a comparison or a load. Other kinds of result get none.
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
          baseline = Figures.number(result.totals_beside(leader).fetch(0).value(metric))
          before = tag("small", "#{baseline} \u2192 ") unless leader.zero?
          value = tag("p", before, Figures.number(total(leader).value(metric)), class: "value")
          title = tag("p", Figures.title(metric, run), class: "note")
          tag("div", title, value, judgement(result.comparisons.find(leader, metric)))
        end

        #: (Comparison?) -> Markup?
        def judgement(comparison)
          return unless comparison

          classes = "outcome #{result.outcome(comparison)}"
          tag("p", tag("span", outcome_text(comparison), class: classes))
        end
      end
    end
  end
end
