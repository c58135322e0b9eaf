# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Many variants at a glance: a heat map if two knobs vary, and what each gives for its memory.
      class Matrix < Topic
        # An axis reaches at least this far to each side of its middle, so that a tiny difference looks tiny.
        LEAST_REACH = 0.1

        #: () -> String
        def title = "Matrix"

        #: () -> Array[block]
        def blocks = (primary.size > 1) ? [*heat_map, *trade_off] : []

        private

        #: (Integer) -> Hash[String, untyped]
        def knobs(variant) = run.head.dig("plan", "variants", variant, "knobs").to_h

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

          cells = ranked.sort.map { |variant| {down: setting(variant, down), across: setting(variant, across), **verdict(variant)} }
          return [] if cells.uniq { |cell| cell.values_at(:down, :across) }.size < cells.size

          grid = {x: side("across", across, cells), y: side("down", down, cells), tooltip: Chart::TOOLTIP}
          [exhibit("Change in #{metric.label}", caption(cells), cells, [
            *shading(cells),
            {mark: {type: "text", dy: -8, fontSize: 14, fontWeight: 600}, encoding: {text: {field: "label"}}},
            {mark: {type: "text", dy: 10, fontSize: 11}, encoding: {text: {field: "outcome"}}}
          ], encoding: grid, height: [cells.uniq { |cell| cell[:down] }.size * 52, 260].max)]
        end

        #: (Array[spec]) -> String
        def caption(cells)
          open = " A pale cell with a dashed edge is undecided, and only leans that way." if cells.any? { |cell| cell[:outcome] == "undecided" }
          "Against #{name(0)}. The deeper the colour, the larger the change.#{open}"
        end

        #: (Array[spec]) -> Array[spec]
        def shading(cells)
          largest = [cells.map { |cell| cell.fetch(:size) }.max.to_f, 0.01].max
          depth = "datum.outcome == 'undecided' ? 0.03 + 0.2 * datum.size / #{largest} : 0.14 + 0.41 * datum.size / #{largest}"
          edge = {type: "rect", cornerRadius: 6, filled: false, stroke: "var(--muted)", strokeWidth: 1, strokeDash: [4, 4]}
          [
            {transform: [{calculate: depth, as: "depth"}], mark: {type: "rect", cornerRadius: 6},
             encoding: {color: Chart.outcomes.merge(field: "hue"), opacity: Chart.number("depth", nil, legend: nil, scale: nil)}},
            {transform: [{filter: "datum.outcome == 'undecided'"}], mark: edge}
          ]
        end

        #: (Comparison) -> String
        def hue(comparison)
          verdict = comparison.verdict
          return result.outcome(comparison).to_s if verdict.outcome != :undecided || !verdict.low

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
          value = "#{name(variant)}\n#{metric.title(run.unit)}: #{Figures.number(total(variant).value(metric))}"
          comparison = primary.find { |each| each.variant == variant }
          return {outcome: "baseline", hue: "baseline", size: 0, label: "0%", tip: value} unless comparison

          interval = Figures.interval(comparison.verdict)
          change = comparison.verdict.change
          {outcome: result.outcome(comparison).to_s, hue: hue(comparison), size: interval ? Math.log(1 + change).abs : 0,
           label: interval ? Figures.change(change) : "?", tip: "#{value}\n#{interval || "too few rounds"}"}
        end

        #: () -> Array[Exhibit]
        def trade_off
          speed, memory = %w[throughput_rps memory_mb].map { |name| run.metrics.find { |each| each.name == name } }
          return [] unless speed && memory

          points = drawn.filter_map do |variant|
            rate, size = [speed, memory].map { |each| total(variant).value(each) }
            tip = "#{name(variant)}\n#{Figures.number(rate)} #{speed.unit}\n#{Figures.number(size)} MB"
            {variant: name(variant), rate: rate, size: size, tip: tip} if rate && size
          end
          points.empty? ? [] : [exhibit("Throughput against memory", "Up and to the left is better.", points, [scatter(speed, memory, points)])]
        end

        #: (String, Metric, Array[spec]) -> spec
        def axis(field, metric, points)
          values = points.map { |point| point.fetch(field.to_sym) }
          middle = (values.min + values.max) / 2
          reach = [(values.max - middle) * 1.15, middle * LEAST_REACH].max
          Chart.number(field, metric.title, scale: {domain: [[middle - reach, 0].max, middle + reach], zero: false, nice: false})
        end

        #: (Metric, Metric, Array[spec]) -> spec
        def scatter(speed, memory, points)
          color = Chart.variants(drawn.map { |variant| name(variant) })
          shapes = %w[circle square diamond triangle-up triangle-down cross triangle-right triangle-left circle]
          {mark: {type: "point", filled: true, size: 150, opacity: 0.95},
           encoding: {x: axis("size", memory, points), y: axis("rate", speed, points),
                      color: color, shape: color.merge(scale: color[:scale].merge(range: shapes)), tooltip: Chart::TOOLTIP}}
        end
      end
    end
  end
end
