# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # A topic with charts of what each round measured.
      class RoundTopic < Topic
        MOST_ROUNDS = 50

        private

        # At most `most` numbers from 1 to `count`, evenly spaced. The last is always `count`.
        #
        #: (Integer, ?Integer) -> Array[Integer]
        def spread_over(count, most = MOST_ROUNDS)
          steps = [count, most].min
          (1..steps).map { |step| (step * count).fdiv(steps).ceil }
        end

        #: (Integer, Integer) -> Run::Measurement?
        def measurement(number, variant) = run.rounds.fetch(number - 1).of(name(variant)).first

        # A chart of the block's value in each round.
        #
        #: (String, String?, String, ?zero: bool) { (Run::Measurement) -> Float? } -> Array[Exhibit]
        def by_round(title, caption, axis, zero: true)
          numbers = spread_over(run.rounds.size)
          rows = numbers.product(drawn).filter_map do |number, variant|
            part = measurement(number, variant)
            value = yield part if part
            next unless value

            {variant: name(variant), round: number, value: value,
             tip: "#{name(variant)}, round #{number}\n#{axis}: #{Figures.number(value)}"}
          end #: Array[spec]
          return [] if rows.none? { |row| row.fetch(:value).positive? }
          return [bars(title, axis, rows)] if numbers.one?

          scale = zero ? {zero: true} : {zero: false, padding: 14}
          encoding = {x: Chart.round(numbers), y: Chart.number("value", axis, scale: scale)}
          [exhibit(title, caption, rows, [lines(encoding, dots: true)], height: 200)]
        end

        # Names are above their bars, so that they fit on a phone.
        #
        #: (String, String, Array[spec]) -> Exhibit
        def bars(title, axis, rows)
          names = drawn_names
          place = {field: "variant", type: "nominal", sort: names, axis: nil}
          color = Chart.variants(names).merge(legend: nil)
          bar = {
            mark: {type: "bar", size: 14, yOffset: 8, cornerRadiusEnd: 3},
            encoding: {x: Chart.number("value", axis), color: color, tooltip: Chart::TOOLTIP}
          }
          label = {
            mark: {type: "text", align: "left", x: 0, dy: -8, fontSize: 12, limit: {expr: "width"}},
            encoding: {text: {field: "variant"}}
          }
          exhibit(title, nil, rows, [bar, label], encoding: {y: place}, height: rows.size * 40)
        end
      end
    end
  end
end
