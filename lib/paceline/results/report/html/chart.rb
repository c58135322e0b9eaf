# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # The pieces of Vega-Lite that the charts share. Colours are the page's CSS variables.
      module Chart
        OUTCOMES = %w[better worse same undecided baseline].freeze #: Array[String]
        TOOLTIP = {field: "tip"}.freeze #: spec
        SIGNED = "datum.value == 0 ? '0%' : format(datum.value, '+~%')"

        # The digits of a logarithmic axis' ticks, from the finest choice to the coarsest.
        TICKS = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1]].freeze #: Array[Array[Integer | Float]]
        MOST_TICKS = 8

        class << self
          #: (String, String?, **untyped) -> spec
          def number(field, title, **more)
            {field: field, type: "quantitative", title: title, **more}
          end

          # A logarithmic axis, or a linear one if the values lie close together.
          #
          #: (String, String, Array[Float]) -> spec
          def logarithmic(field, title, values)
            low = [values.min.to_f, 1e-6].max / 1.05
            high = [values.max.to_f * 1.05, low * 1.2].max
            scale = {domain: [low, high], nice: false}
            return number(field, title, scale: {**scale, zero: false}) if high < low * 4

            axis = {values: ticks(low, high), format: ",~r"}
            number(field, title, scale: {type: "log", **scale}, axis: axis)
          end

          #: (String, String?, **untyped) -> spec
          def change(field, title, **more)
            number(field, title, axis: {labelExpr: SIGNED, tickCount: 6}, **more)
          end

          #: (Array[Integer]) -> spec
          def round(numbers)
            domain = [numbers.min.to_i - 0.4, numbers.max.to_i + 0.4]
            number("round", "round", axis: {format: "d", tickMinStep: 1, grid: false},
              scale: {domain: domain, nice: false, zero: false})
          end

          # A colour for each variant. With several, the first is the baseline, which is grey.
          #
          #: (Array[String]) -> spec
          def variants(names)
            series = (names.size == 1) ? [1] : names.each_index.to_a
            scale = {domain: names, range: series.map { |index| "var(--series-#{index})" }}
            legend = {title: nil} if names.size > 1
            {field: "variant", type: "nominal", scale: scale, legend: legend}
          end

          #: () -> spec
          def outcomes
            scale = {domain: OUTCOMES, range: OUTCOMES.map { |name| "var(--#{name})" }}
            {field: "outcome", type: "nominal", legend: nil, scale: scale}
          end

          # Without `dots`, the points are invisible, but still show a tooltip.
          #
          #: (Array[String], spec, spec) -> spec
          def lines(names, encoding, mark)
            picked = {name: "picked", select: {type: "point", fields: ["variant"]}, bind: "legend"}
            line = {type: "line", strokeWidth: 2, strokeJoin: "round", **mark.except(:dots)}
            opacity = {condition: {param: "picked", value: 1}, value: 0.12}
            dots = mark[:dots] ? {size: 45} : {size: 110, fillOpacity: 0}
            {encoding: {color: variants(names), opacity: opacity, **encoding}, layer: [
              {mark: line, params: [picked]},
              {mark: {type: "circle", **dots}, encoding: {tooltip: TOOLTIP}}
            ]}
          end

          # One mark across the whole chart, whatever its data.
          #
          #: (spec, spec) -> spec
          def guide(mark, place)
            encoding = place.transform_values { |datum| {datum: datum, type: "quantitative"} }
            {data: {values: [{guide: 1}]}, mark: mark, encoding: encoding}
          end

          #: (spec) -> spec
          def rule(place) = guide({type: "rule", color: "var(--muted)", strokeDash: [4, 3]}, place)

          # A band for the changes that count as the same, and a line at zero.
          #
          #: (Float) -> Array[spec]
          def margin(width)
            [guide({type: "rect", color: "var(--same)", opacity: 0.2}, {y: -width, y2: width}),
              guide({type: "rule", color: "var(--muted)"}, {y: 0})]
          end

          private

          #: (Float, Float) -> Array[Float]
          def ticks(low, high)
            choices = TICKS.map do |digits|
              all = (-6..9).flat_map { |power| digits.map { |digit| "#{digit}e#{power}".to_f } }
              all.select { |tick| tick.between?(low, high) }
            end
            choices.find { |choice| choice.size <= MOST_TICKS } || choices.fetch(-1)
          end
        end
      end
    end
  end
end
