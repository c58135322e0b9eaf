# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # One part of the page. It is left out if the run has nothing for it.
      class Topic
        # More lines than this cannot be told apart.
        LINES = 9

        attr_reader :result #: Result

        # @rbs @ranked: Array[Integer]?

        #: (Result) -> void
        def initialize(result)
          @result = result
        end

        #: () -> String
        def title = raise(NotImplementedError)

        #: () -> Array[block]
        def blocks = raise(NotImplementedError)

        private

        #: () -> Run::Folder
        def run = result.run

        #: () -> Array[Comparison]
        def primary = run.rounds.empty? ? [] : result.comparisons.primary

        #: () -> Metric
        def metric = run.settings.metric

        # The variants that were measured, the best first.
        #
        #: () -> Array[Integer]
        def ranked
          @ranked ||= primary.any? ? Ranking.new(result).variants : measured
        end

        # The best variant other than the baseline, if there is one.
        #
        #: () -> Integer
        def leader = (ranked - [0]).first || 0

        # An outcome with its change, such as "better: 24.0% lower".
        #
        #: (Comparison) -> String
        def outcome_text(comparison)
          [result.outcome(comparison), change_beside_outcome(comparison)].compact.join(": ")
        end

        # Nil if the interval says nothing.
        #
        #: (Comparison) -> String?
        def change_beside_outcome(comparison)
          verdict = comparison.verdict
          Figures.judged(verdict.change, result.outcome(comparison)) if Figures.interval(verdict)
        end

        #: () -> Array[Comparison]
        def ranked_comparisons = primary.sort_by { ranked.index(_1.variant).to_i }

        #: (Stats::Verdict) -> String
        def change_text(verdict)
          "#{Figures.change(verdict.change)} (#{Figures.interval(verdict) || "too few rounds"})"
        end

        #: () -> Array[Integer]
        def measured = run.variants.each_index.select { |variant| run.measurements(variant).any? }

        # The baseline and the best of the others, in the order of the plan.
        #
        #: () -> Array[Integer]
        def drawn = ((ranked & [0]) | ranked).first(LINES).sort

        #: () -> Array[String]
        def drawn_names = drawn.map { |variant| name(variant) }

        #: (Integer) -> String
        def name(variant) = run.variants.fetch(variant)

        #: (Integer) -> Run::Measurement
        def total(variant) = result.totals.fetch(variant)

        #: (String, String?, Array[spec], Array[spec], **untyped) -> Exhibit
        def exhibit(title, caption, rows, layers, **more)
          chart = {data: {values: rows}, layer: layers, **more}
          Exhibit.new(title: title, caption: caption, chart: chart)
        end

        # A line for each variant. A click on the legend highlights one.
        #
        #: (spec, **untyped) -> spec
        def lines(encoding, **mark) = Chart.lines(drawn_names, encoding, mark)

        #: (String, *Markup::content, **String?) -> Markup
        def tag(name, *content, **attributes) = Markup.tag(name, *content, **attributes)

        #: (String, String) -> Array[Markup]
        def listing(title, text) = [tag("h3", title), tag("pre", tag("code", text))]

        #: (String, Array[Table]) -> Markup
        def folded(summary, tables)
          shown = tables.map { |table| SortableTable.new(table).to_markup }
          tag("details", tag("summary", summary), shown)
        end
      end
    end
  end
end
