# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Each round's values, and the interval as it narrowed.
      class Rounds < RoundTopic
        LOOKS = 40
        NARROWED = 3

        #: () -> String
        def title = "Rounds"

        #: () -> Array[block]
        def blocks
          return [] if run.rounds.size < 2 || climb?

          caption = "The machine moves all variants alike, so the gap between them is what counts." if primary.any? && run.paired?
          chart = by_round("Each round's #{metric.label}", caption, metric.title(run.unit), zero: false) { |part| part.value(metric) }
          best = primary.sort_by { |comparison| ranked.index(comparison.variant).to_i }.first(NARROWED)
          chart.empty? ? [] : [*chart, *(run.paired? ? best.flat_map { |comparison| narrowing(comparison) } : []), values]
        end

        private

        #: () -> Markup
        def values
          rows = spread_over(run.rounds.size).map do |number|
            [number.to_s, *drawn.map { |variant| Figures.number(run.rounds.fetch(number - 1).of(name(variant)).first&.value(metric)) }]
          end
          folded("Each round's #{metric.title(run.unit)}, as a table", [[["round", *drawn.map { |variant| name(variant) }], *rows]])
        end

        #: (Comparison) -> Array[spec]
        def looks(comparison)
          pairs = result.comparisons.pairs(comparison.variant, comparison.metric, nil)
          spread_over(pairs.size, LOOKS).map do |count|
            verdict = comparison.judge.paired(pairs.first(count).map(&:first), pairs.first(count).map(&:last))
            own = pairs.fetch(count - 1).then { |before, after| after / before - 1 }
            {round: count, own: own, change: verdict.change, low: verdict.low, high: verdict.high,
             tip: "Round #{count} alone: #{Figures.change(own)}\nSo far: #{Figures.change(verdict.change)} " \
               "(#{Figures.interval(verdict) || "too few rounds"})"}
          end
        end

        # The first intervals are huge, and run off the chart.
        #
        #: (Array[spec]) -> Array[Float]
        def domain(rows)
          margin = run.settings.fetch("margin")
          values = [*rows.map { |row| row.fetch(:own) }, *rows.fetch(-1).values_at(:low, :high).compact, -margin, margin]
          room = [values.max - values.min, 0.01].max * 0.25
          [values.min - room, values.max + room]
        end

        #: (Comparison) -> Array[Exhibit]
        def narrowing(comparison)
          rows = looks(comparison)
          return [] if rows.size < 2

          y = Chart.change("change", "change", scale: {domain: domain(rows), nice: false})
          color = "var(--series-#{drawn.index(comparison.variant) || 1})"
          band = {y: y.merge(field: "low"), y2: {field: "high"}}
          marks = [
            {mark: {type: "area", color: color, opacity: 0.2, clip: true}, encoding: band},
            {mark: {type: "rule", color: color, opacity: 0.5, clip: true}, encoding: band},
            {mark: {type: "line", color: color}, encoding: {y: y}},
            {mark: {type: "circle", color: color, size: 45, opacity: 1}, encoding: {y: y.merge(field: "own"), tooltip: Chart::TOOLTIP}}
          ]
          layers = [*Chart.margin(:y, run.settings.fetch("margin")), {encoding: {x: Chart.round(rows.map { |row| row.fetch(:round) })}, layer: marks}]
          caption = "Dots are single rounds; the line and its band are the change and the interval so far."
          [exhibit("The interval of #{name(comparison.variant)} as it narrowed", caption, rows, layers, height: 224)]
        end
      end
    end
  end
end
