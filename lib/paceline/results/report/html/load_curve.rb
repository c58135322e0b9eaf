# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Throughput and response time at each step of a `capacity` run.
      class LoadCurve < Topic
        #: () -> String
        def title = "Load curve"

        #: () -> Array[block]
        def blocks
          rows = result.load_steps(percentile, LINES)
          rows.empty? ? [] : [throughput(rows), times(rows)]
        end

        private

        #: (Array[spec]) -> Exhibit
        def throughput(rows)
          caption = "A ring marks a step that missed the target."
          curve("Throughput as the load rises", caption, rows, Chart.number("rate", "req/s"), [])
        end

        #: (Array[spec]) -> Exhibit
        def times(rows)
          limits = [targets[percentile]].compact
          values = rows.filter_map { |row| row[:time] } + limits
          y = Chart.logarithmic("time", "#{percentile} (ms)", values)
          caption = "The dashed line is the target." if limits.any?
          guides = limits.map { |limit| Chart.rule({y: limit}) }
          curve("#{percentile} as the load rises", caption, rows, y, guides)
        end

        #: () -> Hash[String, Float]
        def targets = run.plan.capacity.slo

        # The percentile that the target names.
        #
        #: () -> String
        def percentile = targets.keys.grep(/\Ap\d/).first || "p99"

        #: (Array[spec]) -> spec
        def load_axis(rows)
          unit = (run.plan.capacity.unit == "rate") ? "arrivals a second" : "users"
          loads = rows.map { |row| row.fetch(:load) }.uniq.sort
          Chart.number("load", unit, axis: {values: loads, format: ",~r"})
        end

        #: (String, String?, Array[spec], spec, Array[spec]) -> Exhibit
        def curve(title, caption, rows, y, guides)
          axes = {x: load_axis(rows), y: y}
          rings = {
            transform: [{filter: "datum.missed"}],
            mark: {type: "point", size: 200, color: "var(--worse)"},
            encoding: {**axes, tooltip: Chart::TOOLTIP}
          }
          exhibit(title, caption, rows, [lines(axes, dots: true), rings, *guides])
        end
      end
    end
  end
end
