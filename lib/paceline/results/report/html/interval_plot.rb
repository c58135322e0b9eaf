# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Each variant's change and its interval, against the margin.
      class IntervalPlot < Topic
        ROW = 48

        # On a phone, a name longer than this gets a line of its own.
        SHORT_NAME = 18
        STACKED_ROW = 66

        #: () -> Array[block]
        def blocks
          return [] if primary.empty?

          place = {field: "place", type: "ordinal", axis: nil}
          [exhibit("Change in #{metric.label} against #{name(0)}", caption, rows, tracks + marks + labels,
            encoding: {y: place}, **layout(false), usermeta: {narrow: layout(longest_name > SHORT_NAME)})]
        end

        private

        #: () -> Integer
        def longest_name = primary.map { |comparison| name(comparison.variant).size }.max.to_i

        #: (bool) -> spec
        def layout(stacked) = {height: primary.size * (stacked ? STACKED_ROW : ROW) + 8, params: [{name: "stacked", value: stacked}]}

        #: () -> Float
        def margin = run.settings.margin

        #: () -> String
        def caption
          bar = "The bar is the #{Figures.share(run.settings.confidence)} interval"
          bar += ", dashed while the rounds are too few for one" unless primary.all? { |comparison| comparison.verdict.low }
          bar += "; an arrow means that it goes on" if rows.any? { |row| row.fetch(:clipped) }
          "#{bar}. Within the shaded margin of #{Figures.share(margin)}, a change counts as the same."
        end

        # An interval may be far wider than any change, and then runs off the edge.
        #
        #: () -> Array[Float]
        def domain
          verdicts = primary.map(&:verdict)
          limit = [verdicts.map { |verdict| verdict.change.abs }.max.to_f * 4, 1.0].max
          values = verdicts.flat_map { |verdict| [verdict.low, verdict.change, verdict.high].compact } + [-2 * margin, 2 * margin, 0.005]
          low, high = values.map { |value| [value, limit].min }.minmax.map(&:to_f)
          room = (high.to_f - low.to_f) * 0.08
          [[low.to_f - room, -1.0].max, high.to_f + room]
        end

        #: () -> Array[spec]
        def rows
          left, right = domain
          primary.sort_by { |comparison| ranked.index(comparison.variant).to_i }.each_with_index.map do |comparison, place|
            verdict = comparison.verdict
            outcome = result.outcome(comparison).to_s
            change = Figures.change(verdict.change)
            {place: place, variant: name(comparison.variant), change: verdict.change, outcome: outcome, bounded: !verdict.low.nil?,
             clipped: verdict.high.to_f > right.to_f, low: verdict.low || left, high: [verdict.high, right].compact.min,
             label: [(change if verdict.low), outcome].compact.join(" "),
             tip: "#{name(comparison.variant)}\n#{change} (#{Figures.interval(verdict) || "too few rounds"})\n#{outcome}"}
          end
        end

        # Each row has the margin to itself, so that it crosses no label.
        #
        #: () -> Array[spec]
        def tracks
          left, right = domain
          zero = {mark: {type: "tick", orient: "vertical", size: 18, yOffset: 9, color: "var(--text)"},
                  encoding: {x: {datum: 0, type: "quantitative"}}}
          bands = [[left, right, "var(--line)", 0.45], [-margin, margin, "var(--same)", 0.35]].map do |from, to, color, opacity|
            {mark: {type: "bar", orient: "horizontal", size: 18, cornerRadius: 3, yOffset: 9, color: color, opacity: opacity},
             encoding: {x: {datum: from, type: "quantitative"}, x2: {datum: to}}}
          end
          [*bands, zero]
        end

        #: () -> Array[spec]
        def marks
          title = "change in #{metric.label} (#{metric.higher_is_better ? "higher" : "lower"} is better)"
          shared = {color: Chart.outcomes, tooltip: Chart::TOOLTIP}
          x = Chart.change("low", title, scale: {domain: domain, nice: false}).tap { |encoding| encoding[:axis][:grid] = false }
          bar = {x: x, x2: {field: "high"}, **shared}
          [
            {transform: [{filter: "datum.bounded"}], mark: {type: "rule", strokeWidth: 8, yOffset: 9}, encoding: bar},
            {transform: [{filter: "!datum.bounded"}], mark: {type: "rule", strokeWidth: 2, strokeDash: [5, 5], yOffset: 9}, encoding: bar},
            {transform: [{filter: "datum.clipped"}], encoding: {x: x.merge(field: "high"), **shared},
             mark: {type: "point", shape: "triangle-right", filled: true, size: 330, opacity: 1, yOffset: 9}},
            {mark: {type: "point", size: 75, opacity: 1, fill: "var(--panel)", strokeWidth: 2.5, yOffset: 9},
             encoding: {x: x.merge(field: "change"), **shared}}
          ]
        end

        # They stand above the bar, so that a phone has the whole width for it.
        #
        #: () -> Array[spec]
        def labels
          text = {type: "text", dy: -11, fontSize: 13, fontWeight: 600}
          own_line = {dy: {expr: "stacked ? -27 : -11"}, limit: {expr: "stacked ? width : width - 125"},
                      fontSize: {expr: "stacked ? clamp(width * 1.6 / #{longest_name}, 9, 13) : 13"}}
          [
            {mark: {**text, align: "left", x: 0, **own_line}, encoding: {text: {field: "variant"}}},
            {mark: {**text, align: "right", x: "width"}, encoding: {text: {field: "label"}, color: Chart.outcomes}}
          ]
        end
      end
    end
  end
end
