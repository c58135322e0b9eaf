# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Each round's values, and the interval as it narrowed.
      class Rounds < RoundTopic
        LOOKS = 40

        #: () -> String
        def title = "Rounds"

        #: () -> Array[block]
        def blocks
          return [] if run.rounds.size < 2 || result.climb?

          chart = each_round
          return [] if chart.empty?

          best = ranked_comparisons.first(run.paired? ? Ranking::DETAILED : 0)
          [*chart, *best.flat_map { |comparison| narrowing(comparison) }, values]
        end

        private

        #: () -> Array[Exhibit]
        def each_round
          hint = "Noise moves all variants alike, so it is the gap that counts."
          caption = hint if primary.any? && run.paired?
          title = "Each round's #{metric.label}"
          by_round(title, caption, metric.title(run.unit), zero: false) { _1.value(metric) }
        end

        #: () -> Markup
        def values
          rows = spread_over(run.rounds.size).map do |number|
            values = drawn.map { |variant| measurement(number, variant)&.value(metric) }
            [Cell::Count.new(number), *values.map { |value| Cell::Number.new(value) }]
          end
          title = "Each round's #{metric.title(run.unit)}, as a table"
          folded(title, [Table.new(["round", *drawn_names], rows)])
        end

        # The verdict as it stood after each round.
        #
        #: (Comparison) -> Array[spec]
        def looks(comparison)
          pairs = result.comparisons.pairs(comparison.variant, comparison.metric, nil)
          spread_over(pairs.size, LOOKS).map do |count|
            so_far = pairs.first(count)
            verdict = comparison.judge.paired(so_far.map(&:first), so_far.map(&:last),
              comparison.verdict.allowance)
            before, after = so_far.fetch(-1)
            own = after / before - 1
            tip = "Round #{count} alone: #{Figures.change(own)}\nSo far: #{change_text(verdict)}"
            {round: count, own: own, change: verdict.change, low: verdict.low, high: verdict.high,
             tip: tip}
          end
        end

        # The first intervals are huge, so they may run off the chart. No change is below -100%.
        #
        #: (Array[spec]) -> Array[Float]
        def domain(rows)
          margin = run.settings.margin
          last_interval = rows.fetch(-1).values_at(:low, :high).compact
          values = [*rows.map { |row| row.fetch(:own) }, *last_interval, -margin, margin]
          room = [values.max - values.min, 0.01].max * 0.25
          [[values.min - room, -1.0].max, values.max + room]
        end

        #: (Comparison) -> Array[Exhibit]
        def narrowing(comparison)
          return [] unless Cell.interval(comparison.verdict)

          rows = looks(comparison)
          bottom, top = domain(rows)
          rows = rows.map do |row|
            row.merge(low: [row[:low], bottom].compact.max, high: [row[:high], top].compact.min)
          end
          x = Chart.round(rows.map { |row| row.fetch(:round) })
          y = Chart.change("change", "change", scale: {domain: [bottom, top], nice: false})
          layer = {encoding: {x: x}, layer: marks(comparison.variant, y)}
          caption = "#{"For #{name(comparison.variant)}. " if primary.size > 1}" \
            "Dots are single rounds. The line and band are the verdict so far."
          layers = [*Chart.margin(run.settings.margin), layer]
          [exhibit("The interval as it narrowed", caption, rows, layers, height: 228)]
        end

        #: (Integer, spec) -> Array[spec]
        def marks(variant, y)
          color = "var(--series-#{drawn.index(variant) || 1})"
          [
            {mark: {type: "area", color: color, opacity: 0.18},
             encoding: {y: y.merge(field: "low"), y2: {field: "high"}}},
            {mark: {type: "line", color: color}, encoding: {y: y}},
            {mark: {type: "circle", color: color, size: 45, opacity: 1},
             encoding: {y: y.merge(field: "own"), tooltip: Chart::TOOLTIP}}
          ]
        end
      end
    end
  end
end
