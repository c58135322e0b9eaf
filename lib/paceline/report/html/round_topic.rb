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

        #: (String, String, Array[spec]) -> Exhibit
        def bars(title, axis, rows)
          names = drawn.map { |variant| name(variant) }
          encoding = {x: Chart.number("value", axis), y: {field: "variant", type: "nominal", title: nil, sort: names, axis: {ticks: false}},
                      color: Chart.variants(names).merge(legend: nil), tooltip: Chart::TOOLTIP}
          exhibit(title, nil, rows, [{mark: {type: "bar", size: 18, cornerRadiusEnd: 3}, encoding: encoding}], height: rows.size * 32)
        end
      end
    end
  end
end
