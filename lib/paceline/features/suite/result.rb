# frozen_string_literal: true

module Paceline
  module Suite
    # What a suite found: a verdict on the geometric mean, and one for each benchmark.
    class Result < Report::Result
      #: () -> Array[String]
      def sentences
        super + comparisons.endpoints.group_by(&:variant).map do |variant, own|
          outcomes = own.map { |comparison| outcome(comparison) }
          counts = outcomes.tally.sort.map { |word, count| "#{count} #{word}" }
          "Of the benchmarks under #{names.fetch(variant)}: #{counts.join(", ")}."
        end
      end

      #: () -> bool
      def plain? = names.size > 1

      #: () -> Array[Table]
      def tables = rounds.zero? ? [] : [*super, rates]

      #: () -> Array[String]
      def footnotes = Report::Footnotes.new(self).to_a

      private

      #: () -> Table
      def rates
        rows = totals.fetch(0).tally.by_endpoint.keys.sort.map do |index|
          times = totals.map { |total| total.value(Metric.fetch("mean_ms"), index) }
          name = "#{run.endpoints.fetch(index)} (#{run.plan.raw("units")&.at(index)})"
          [name, *times.map { |time| Cell::Number.new(time && 1000 / time) }]
        end
        Table.new(["in a second", *names], rows, title: "Rates")
      end
    end
  end
end
