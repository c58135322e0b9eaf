# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # A topic with charts of what each round measured.
      class RoundTopic < Topic
        MOST_ROUNDS = 100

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
            {variant: name(variant), round: number, value: value, tip: "#{name(variant)}, round #{number}\n#{axis}: #{Figures.number(value)}"} if value
          end
          return [] if climb? || rows.none? { |row| row.fetch(:value).positive? }

          y = Chart.number("value", axis, scale: zero ? {zero: true} : {zero: false, padding: 14})
          [exhibit(title, caption, rows, [lines({x: Chart.round(numbers), y: y}, dots: true)], height: 200)]
        end
      end
    end
  end
end
