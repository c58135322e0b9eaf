# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Many variants at a glance: a heat map if two knobs vary, and throughput against memory.
      class Matrix < Topic
        # An axis spans at least this share on each side, so that a tiny difference looks tiny.
        LEAST_REACH = 0.1

        SHAPES = %w[
          circle square diamond triangle-up triangle-down cross triangle-right triangle-left circle
        ].freeze #: Array[String]

        #: () -> String
        def title = "Matrix"

        #: () -> Array[block]
        def blocks = (primary.size > 1) ? [*heat_map, *trade_off] : []

        private

        #: (Integer) -> Hash[String, String]
        def knobs(variant) = run.plan.variants.fetch(variant).knobs

        #: (Integer, String) -> String
        def setting(variant, knob) = knobs(variant).fetch(knob, "as it is").to_s

        #: () -> Array[String]
        def varied
          named = ranked.sort.flat_map { |variant| knobs(variant).keys }.uniq
          named.select { |knob| ranked.map { |variant| setting(variant, knob) }.uniq.size > 1 }
        end

        #: () -> Array[Exhibit]
        def heat_map
          down, across, third = varied
          return [] if !down || !across || third

          cells = ranked.sort.map do |variant|
            {down: setting(variant, down), across: setting(variant, across), **verdict(variant)}
          end
          return [] if cells.uniq { |cell| cell.values_at(:down, :across) }.size < cells.size

          x = side("across", across, cells)
          grid = {x: x, y: side("down", down, cells), tooltip: Chart::TOOLTIP}
          height = [cells.uniq { |cell| cell[:down] }.size * 52, 260].max
          [exhibit("Change in #{metric.label}", caption(cells), cells, shading(cells) + labels,
            encoding: grid, height: height)]
        end

        #: () -> Array[spec]
        def labels
          change = {type: "text", dy: -8, fontWeight: 600, fontSize: {expr: "width < 400 ? 11 : 14"}}
          [
            {mark: change, encoding: {text: {field: "label"}}},
            {mark: {type: "text", dy: 10, fontSize: 11}, encoding: {text: {field: "outcome"}}}
          ]
        end

        #: (Array[spec]) -> String
        def caption(cells)
          text = "Against #{name(0)}. The deeper the colour, the larger the change."
          return text if cells.none? { |cell| cell[:outcome] == "undecided" }

          "#{text} A pale cell with a dashed edge is undecided, and only leans that way."
        end

        #: (Array[spec]) -> Array[spec]
        def shading(cells)
          largest = [cells.map { |cell| cell.fetch(:size) }.max.to_f, 0.01].max
          undecided = "datum.outcome == 'undecided'"
          share = "datum.size / #{largest}"
          depth = "#{undecided} ? 0.03 + 0.2 * #{share} : 0.14 + 0.41 * #{share}"
          opacity = Chart.number("depth", nil, legend: nil, scale: nil)
          box = {type: "rect", cornerRadius: 6}
          edge = {**box, filled: false, stroke: "var(--muted)", strokeWidth: 1, strokeDash: [4, 4]}
          [
            {transform: [{calculate: depth, as: "depth"}], mark: box,
             encoding: {color: Chart.outcomes.merge(field: "hue"), opacity: opacity}},
            {transform: [{filter: undecided}], mark: edge}
          ]
        end

        #: (Comparison) -> String
        def hue(comparison)
          verdict = comparison.verdict
          leans = verdict.outcome == :undecided && Figures.interval(verdict)
          return result.outcome(comparison).to_s unless leans

          (verdict.change.positive? == metric.higher_is_better) ? "better" : "worse"
        end

        #: (String, String, Array[spec]) -> spec
        def side(field, knob, cells)
          values = cells.map { |cell| cell[field.to_sym] }.uniq
          values = values.sort_by(&:to_f) if values.all?(/\A\d+(\.\d+)?\z/)
          {field: field, type: "ordinal", title: knob, scale: {domain: values, paddingInner: 0.05},
           axis: {labelAngle: 0, domain: false, ticks: false, grid: false, labelLimit: 100}}
        end

        #: (Integer) -> spec
        def verdict(variant)
          value = Figures.number(total(variant).value(metric))
          tip = "#{name(variant)}\n#{metric.title(run.unit)}: #{value}"
          comparison = primary.find { |each| each.variant == variant }
          unless comparison
            return {outcome: "baseline", hue: "baseline", size: 0, label: "0%", tip: tip}
          end

          interval = Figures.interval(comparison.verdict)
          {
            outcome: result.outcome(comparison).to_s, hue: hue(comparison),
            size: interval ? comparison.magnitude : 0,
            label: change_beside_outcome(comparison) || "?",
            tip: "#{tip}\n#{interval || "too few rounds"}"
          }
        end

        #: () -> Array[Exhibit]
        def trade_off
          speed = Metric.fetch("throughput_rps")
          memory = Metric.fetch("memory_mb")
          return [] unless run.metrics.include?(speed) && run.metrics.include?(memory)

          points = drawn.filter_map do |variant|
            rate, size = [speed, memory].map { |each| total(variant).value(each) }
            figures = "#{Figures.number(rate)} #{speed.unit}\n#{Figures.number(size)} MB"
            next unless rate && size

            {variant: name(variant), rate: rate, size: size, tip: "#{name(variant)}\n#{figures}"}
          end
          return [] if points.empty?

          caption = "Up and to the left is better."
          [exhibit("Throughput against memory", caption, points, [scatter(speed, memory, points)])]
        end

        #: (String, Metric, Array[spec]) -> spec
        def axis(field, metric, points)
          values = points.map { |point| point.fetch(field.to_sym) }
          middle = (values.min + values.max) / 2
          reach = [(values.max - middle) * 1.15, middle * LEAST_REACH].max
          domain = [[middle - reach, 0].max, middle + reach]
          Chart.number(field, metric.title, scale: {domain: domain, zero: false, nice: false})
        end

        #: (Metric, Metric, Array[spec]) -> spec
        def scatter(speed, memory, points)
          color = Chart.variants(drawn_names)
          shape = color.merge(scale: color[:scale].merge(range: SHAPES))
          {mark: {type: "point", filled: true, size: 150, opacity: 0.95},
           encoding: {x: axis("size", memory, points), y: axis("rate", speed, points),
                      color: color, shape: shape, tooltip: Chart::TOOLTIP}}
        end
      end
    end
  end
end
