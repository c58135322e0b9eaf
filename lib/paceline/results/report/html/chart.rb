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

        class << self
          #: (String, String?, **untyped) -> spec
          def number(field, title, **more) = {field: field, type: "quantitative", title: title, **more}

          # A narrow range gains nothing by it, and stays linear.
          #
          #: (String, String, Array[Float]) -> spec
          def logarithmic(field, title, values)
            low = [values.min.to_f, 1e-6].max / 1.05
            high = [values.max.to_f * 1.05, low * 1.2].max
            return number(field, title, scale: {domain: [low, high], nice: false, zero: false}) if high < low * 4

            number(field, title, scale: {type: "log", domain: [low, high], nice: false}, axis: {values: ticks(low, high), format: ",~r"})
          end

          #: (String, String?, **untyped) -> spec
          def change(field, title, **more) = number(field, title, axis: {labelExpr: SIGNED, tickCount: 6}, **more)

          #: (Array[Integer]) -> spec
          def round(numbers)
            number("round", "round", axis: {format: "d", tickMinStep: 1, grid: false},
              scale: {domain: [numbers.min.to_i - 0.4, numbers.max.to_i + 0.4], nice: false, zero: false})
          end

          # The first is the baseline, which is grey in every chart.
          #
          #: (Array[String]) -> spec
          def variants(names)
            range = (names.size == 1) ? ["var(--series-1)"] : names.each_index.map { |index| "var(--series-#{index})" }
            {field: "variant", type: "nominal", scale: {domain: names, range: range}, legend: ({title: nil} if names.size > 1)}
          end

          #: () -> spec
          def outcomes
            range = OUTCOMES.map { |name| "var(--#{name})" }
            {field: "outcome", type: "nominal", legend: nil, scale: {domain: OUTCOMES, range: range}}
          end

          # Points too small to see are still there to be hovered over.
          #
          #: (Array[String], spec, spec) -> spec
          def lines(names, encoding, mark)
            picked = {name: "picked", select: {type: "point", fields: ["variant"]}, bind: "legend"}
            opacity = {condition: {param: "picked", value: 1}, value: 0.12}
            dots = mark[:dots] ? {size: 45} : {size: 110, fillOpacity: 0}
            {encoding: {color: variants(names), opacity: opacity, **encoding}, layer: [
              {mark: {type: "line", strokeWidth: 2, strokeJoin: "round", **mark.except(:dots)}, params: [picked]},
              {mark: {type: "circle", **dots}, encoding: {tooltip: TOOLTIP}}
            ]}
          end

          # One mark across the whole chart, whatever its data.
          #
          #: (spec, spec) -> spec
          def guide(mark, place)
            {data: {values: [{guide: 1}]}, mark: mark, encoding: place.transform_values { |datum| {datum: datum, type: "quantitative"} }}
          end

          #: (spec) -> spec
          def rule(place) = guide({type: "rule", color: "var(--muted)", strokeDash: [4, 3]}, place)

          # The band of changes that count as the same, and the line of none.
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
              (-6..9).flat_map { |power| digits.map { |digit| "#{digit}e#{power}".to_f } }.select { |tick| tick.between?(low, high) }
            end
            choices.find { |choice| choice.size <= 8 } || choices.fetch(-1)
          end
        end
      end
    end
  end
end
