# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Many variants at a glance: a heat map if two knobs vary, and what each gives for its memory.
      class Matrix < Topic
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
          shade = Chart.number("size", nil, legend: nil, scale: {range: [0.12, 0.55], zero: true})
          [exhibit("Change in #{metric.label}", "Against #{name(0)}. The deeper the colour, the larger the change.", cells, [
            {mark: {type: "rect", cornerRadius: 6}, encoding: {color: Chart.outcomes, opacity: shade}},
            {mark: {type: "text", dy: -8, fontSize: 14, fontWeight: 600}, encoding: {text: {field: "label"}}},
            {mark: {type: "text", dy: 10, fontSize: 11}, encoding: {text: {field: "outcome"}}}
          ], encoding: grid, height: [cells.uniq { |cell| cell[:down] }.size * 52, 260].max)]
        end

        #: (String, String, Array[spec]) -> spec
        def side(field, knob, cells)
          {field: field, type: "ordinal", title: knob, scale: {domain: cells.map { |cell| cell[field.to_sym] }.uniq, paddingInner: 0.05},
           axis: {labelAngle: 0, domain: false, ticks: false, grid: false, labelLimit: 100}}
        end

        #: (Integer) -> spec
        def verdict(variant)
          value = "#{name(variant)}\n#{metric.title(run.unit)}: #{Figures.number(total(variant).value(metric))}"
          comparison = primary.find { |each| each.variant == variant } or return {outcome: "baseline", size: 0, label: "0%", tip: value}
          interval = Figures.interval(comparison.verdict)
          change = comparison.verdict.change
          {outcome: result.outcome(comparison).to_s, size: interval ? Math.log(1 + change).abs : 0,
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
          points.empty? ? [] : [exhibit("Throughput against memory", "Up and to the left is better.", points, [scatter(speed, memory)])]
        end

        #: (Metric, Metric) -> spec
        def scatter(speed, memory)
          room = {zero: false, padding: 16}
          color = Chart.variants(drawn.map { |variant| name(variant) })
          shapes = %w[circle square diamond triangle-up triangle-down cross triangle-right triangle-left circle]
          {mark: {type: "point", filled: true, size: 150, opacity: 0.95},
           encoding: {x: Chart.number("size", memory.title, scale: room), y: Chart.number("rate", speed.title, scale: room),
                      color: color, shape: color.merge(scale: color[:scale].merge(range: shapes)), tooltip: Chart::TOOLTIP}}
        end
      end
    end
  end
end
