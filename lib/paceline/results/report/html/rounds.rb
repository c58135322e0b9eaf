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
          return [] if run.rounds.size < 2 || result.climb?

          caption = "Noise moves all variants alike, so it is the gap that counts." if primary.any? && run.paired?
          chart = by_round("Each round's #{metric.label}", caption, metric.title(run.unit), zero: false) { |part| part.value(metric) }
          best = primary.sort_by { |comparison| ranked.index(comparison.variant).to_i }.first(NARROWED)
          if chart.empty?
            []
          else
            [*chart, *(run.paired? ? best.flat_map { |comparison| narrowing(comparison) } : []), values]
          end
        end

        private

        #: () -> Markup
        def values
          names = drawn.map { |variant| name(variant) }
          rows = spread_over(run.rounds.size).map do |number|
            round = run.rounds.fetch(number - 1)
            values = names.map { |name| Cell::Number.new(round.of(name).first&.value(metric)) }
            [Cell::Count.new(number), *values]
          end
          title = "Each round's #{metric.title(run.unit)}, as a table"
          folded(title, [Table.new(["round", *names], rows)])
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

        # The first intervals are huge, and run off the chart. Nothing can fall by more than all of it.
        #
        #: (Array[spec]) -> Array[Float]
        def domain(rows)
          margin = run.settings.margin
          values = [*rows.map { |row| row.fetch(:own) }, *rows.fetch(-1).values_at(:low, :high).compact, -margin, margin]
          room = [values.max - values.min, 0.01].max * 0.25
          [[values.min - room, -1.0].max, values.max + room]
        end

        #: (Comparison) -> Array[Exhibit]
        def narrowing(comparison)
          return [] unless comparison.verdict.low

          rows = looks(comparison)
          bottom, top = domain(rows)
          rows = rows.map { |row| row.merge(low: [row[:low], bottom].compact.max, high: [row[:high], top].compact.min) }
          y = Chart.change("change", "change", scale: {domain: [bottom, top], nice: false})
          color = "var(--series-#{drawn.index(comparison.variant) || 1})"
          marks = [
            {mark: {type: "area", color: color, opacity: 0.18}, encoding: {y: y.merge(field: "low"), y2: {field: "high"}}},
            {mark: {type: "line", color: color}, encoding: {y: y}},
            {mark: {type: "circle", color: color, size: 45, opacity: 1}, encoding: {y: y.merge(field: "own"), tooltip: Chart::TOOLTIP}}
          ]
          x = Chart.round(rows.map { |row| row.fetch(:round) })
          layers = [*Chart.margin(run.settings.margin), {encoding: {x: x}, layer: marks}]
          caption = "#{"For #{name(comparison.variant)}. " if primary.size > 1}" \
            "Dots are single rounds. The line and band are the verdict so far."
          [exhibit("The interval as it narrowed", caption, rows, layers, height: 228)]
        end
      end
    end
  end
end
