# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # What each step of a climb served, and how long it took.
      class LoadCurve < Topic
        #: () -> String
        def title = "Load curve"

        #: () -> Array[block]
        def blocks
          rows = steps
          return [] if rows.empty?

          unit = (run.head.dig("plan", "capacity", "unit") == "rate") ? "arrivals a second" : "users"
          x = Chart.number("load", unit, axis: {values: rows.map { |row| row.fetch(:load) }.uniq.sort, format: ",~r"})
          time = Chart.logarithmic("time", "#{percentile} (ms)", [*rows.filter_map { |row| row[:time] }, *limit])
          rate = Chart.number("rate", "req/s")
          target = [limit].compact.map { |value| Chart.rule({y: value}) }
          [
            curve("Throughput as the load rises", "A ring marks a step that missed the target.", rows, x, rate, []),
            curve("#{percentile} as the load rises", ("The dashed line is the target." if limit), rows, x, time, target)
          ]
        end

        private

        #: () -> Hash[String, untyped]
        def targets = run.head.dig("plan", "capacity", "slo").to_h

        # The one that the target names.
        #
        #: () -> String
        def percentile = targets.keys.grep(/\Ap\d/).first || "p99"

        #: () -> Float?
        def limit = targets[percentile]

        #: () -> Array[spec]
        def steps = result.load_steps(percentile, LINES)

        #: (String, String?, Array[spec], spec, spec, Array[spec]) -> Exhibit
        def curve(title, caption, rows, x, y, guides)
          rings = {transform: [{filter: "datum.missed"}], mark: {type: "point", size: 200, color: "var(--worse)"},
                   encoding: {x: x, y: y, tooltip: Chart::TOOLTIP}}
          exhibit(title, caption, rows, [lines({x: x, y: y}, dots: true), rings, *guides])
        end
      end
    end
  end
end
