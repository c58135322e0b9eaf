# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Each variant's change and its interval, against the margin.
      class IntervalPlot < Topic
        ROW = 48

        # On a phone, a name longer than this gets a line of its own.
        SHORT_NAME = 14
        STACKED_ROW = 66

        #: () -> Array[block]
        def blocks
          return [] if primary.empty?

          place = {field: "place", type: "ordinal", axis: nil}
          title = "Change in #{metric.label} against #{name(0)}"
          narrow = layout(longest_name > SHORT_NAME)
          [exhibit(title, caption, rows, tracks + marks + labels,
            encoding: {y: place}, **layout(false), usermeta: {narrow: narrow})]
        end

        private

        #: () -> Integer
        def longest_name = primary.map { |comparison| name(comparison.variant).size }.max.to_i

        #: (bool) -> spec
        def layout(stacked)
          height = primary.size * (stacked ? STACKED_ROW : ROW) + 8
          {height: height, params: [{name: "stacked", value: stacked}]}
        end

        #: () -> Float
        def margin = run.settings.margin

        #: () -> String
        def caption
          bounded = primary.all? { |comparison| Cell.interval(comparison.verdict) }
          bar = "The bar is the #{Figures.share(run.settings.confidence)} interval"
          bar += ", dashed while the rounds are too few for one" unless bounded
          bar += "; an arrow means that it goes on" if rows.any? { |row| row.fetch(:clipped) }
          "#{bar}. Within the shaded margin of #{Figures.share(margin)}, " \
            "a change counts as the same."
        end

        # An interval may be far wider than any change, and then runs off the edge.
        #
        #: () -> Array[Float]
        def domain
          verdicts = primary.map(&:verdict)
          limit = [verdicts.map { |verdict| verdict.change.abs }.max.to_f * 4, 1.0].max
          values = verdicts.flat_map { |verdict| [verdict.change, *Cell.interval(verdict).to_a] }
          values += [-2 * margin, 2 * margin, 0.005]
          low, high = values.map { |value| [value, limit].min }.minmax.map(&:to_f)
          room = (high.to_f - low.to_f) * 0.08
          [[low.to_f - room, -1.0].max, high.to_f + room]
        end

        #: () -> Array[spec]
        def rows
          left, right = domain
          ranked_comparisons.each_with_index.map do |comparison, place|
            verdict = comparison.verdict
            variant = name(comparison.variant)
            outcome = result.outcome(comparison).to_s
            low, high = Cell.interval(verdict).to_a
            {
              place: place, variant: variant, change: verdict.change, outcome: outcome,
              bounded: !low.nil?, clipped: high.to_f > right.to_f,
              low: low || left, high: [high, right].compact.min,
              label: outcome_text(comparison),
              tip: "#{variant}\n#{change_text(verdict)}\n#{outcome}"
            }
          end
        end

        # Each row draws its own margin, so that the margin crosses no label.
        #
        #: () -> Array[spec]
        def tracks
          zero = {
            mark: {type: "tick", orient: "vertical", size: 18, yOffset: 9, color: "var(--text)"},
            encoding: {x: {datum: 0, type: "quantitative"}}
          }
          [band(domain, "var(--line)", 0.45), band([-margin, margin], "var(--same)", 0.35), zero]
        end

        #: (Array[Float], String, Float) -> spec
        def band(ends, color, opacity)
          bar = {type: "bar", orient: "horizontal", size: 18, cornerRadius: 3, yOffset: 9}
          {
            mark: {**bar, color: color, opacity: opacity},
            encoding: {x: {datum: ends.first, type: "quantitative"}, x2: {datum: ends.last}}
          }
        end

        #: () -> spec
        def x_axis
          better = metric.higher_is_better ? "higher" : "lower"
          title = "change in #{metric.label} (#{better} is better)"
          x = Chart.change("low", title, scale: {domain: domain, nice: false})
          x.merge(axis: x[:axis].merge(grid: false))
        end

        #: () -> Array[spec]
        def marks
          x = x_axis
          shared = {color: Chart.outcomes, tooltip: Chart::TOOLTIP}
          bar = {x: x, x2: {field: "high"}, **shared}
          solid = {type: "rule", strokeWidth: 8, yOffset: 9}
          dashed = {type: "rule", strokeWidth: 2, strokeDash: [5, 5], yOffset: 9}
          arrow = {type: "point", shape: "triangle-right", filled: true, size: 330, opacity: 1}
          dot = {type: "point", size: 75, opacity: 1, fill: "var(--panel)", strokeWidth: 2.5}
          [
            {transform: [{filter: "datum.bounded"}], mark: solid, encoding: bar},
            {transform: [{filter: "!datum.bounded"}], mark: dashed, encoding: bar},
            {transform: [{filter: "datum.clipped"}],
             encoding: {x: x.merge(field: "high"), **shared}, mark: {**arrow, yOffset: 9}},
            {mark: {**dot, yOffset: 9}, encoding: {x: x.merge(field: "change"), **shared}}
          ]
        end

        # Labels are above the bar, so that the bar has the whole width of a phone.
        #
        #: () -> Array[spec]
        def labels
          text = {type: "text", dy: -11, fontSize: 13, fontWeight: 600}
          own_line = {
            dy: {expr: "stacked ? -27 : -11"},
            limit: {expr: "stacked ? width : width - 165"},
            fontSize: {expr: "stacked ? clamp(width * 1.6 / #{longest_name}, 9, 13) : 13"}
          }
          [
            {mark: {**text, align: "left", x: 0, **own_line}, encoding: {text: {field: "variant"}}},
            {mark: {**text, align: "right", x: "width"},
             encoding: {text: {field: "label"}, color: Chart.outcomes}}
          ]
        end
      end
    end
  end
end
