# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # A topic with charts of what each round measured.
      class RoundTopic < Topic
        MOST_ROUNDS = 50

        private

        # A long run is thinned out evenly, and keeps its last.
        #
        #: (Integer, ?Integer) -> Array[Integer]
        def spread_over(count, most = MOST_ROUNDS) = (1..[count, most].min).map { |step| (step * count).fdiv([count, most].min).ceil }

        #: (String, String?, String, ?zero: bool) { (Run::Measurement) -> Float? } -> Array[Exhibit]
        def by_round(title, caption, axis, zero: true)
          numbers = spread_over(run.rounds.size)
          rows = numbers.product(drawn).filter_map do |number, variant|
            value = run.rounds.fetch(number - 1).of(name(variant)).first&.then { |part| yield part }
            next unless value

            {variant: name(variant), round: number, value: value,
             tip: "#{name(variant)}, round #{number}\n#{axis}: #{Figures.number(value)}"}
          end #: Array[spec]
          return [] if rows.none? { |row| row.fetch(:value).positive? }
          return [bars(title, axis, rows)] if numbers.one?

          y = Chart.number("value", axis, scale: zero ? {zero: true} : {zero: false, padding: 14})
          [exhibit(title, caption, rows, [lines({x: Chart.round(numbers), y: y}, dots: true)], height: 200)]
        end

        # Names stand above their bars, where a phone need not cut them.
        #
        #: (String, String, Array[spec]) -> Exhibit
        def bars(title, axis, rows)
          names = drawn.map { |variant| name(variant) }
          place = {field: "variant", type: "nominal", sort: names, axis: nil}
          bar = {mark: {type: "bar", size: 14, yOffset: 8, cornerRadiusEnd: 3},
                 encoding: {x: Chart.number("value", axis), color: Chart.variants(names).merge(legend: nil), tooltip: Chart::TOOLTIP}}
          label = {mark: {type: "text", align: "left", x: 0, dy: -8, fontSize: 12, limit: {expr: "width"}}, encoding: {text: {field: "variant"}}}
          exhibit(title, nil, rows, [bar, label], encoding: {y: place}, height: rows.size * 40)
        end
      end
    end
  end
end
