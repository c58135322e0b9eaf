# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Memory and garbage collection, within a round and from round to round.
      class Resources < RoundTopic
        # The columns of a round's timeline.
        MEMORY = 1
        GC_MS = 4

        #: () -> String
        def title = "Memory and GC"

        #: () -> Array[block]
        def blocks
          return [] if result.climb?

          memory = Metric.fetch("memory_mb")
          [
            *timeline("Memory over time", "memory (MB)", MEMORY),
            *timeline("GC over time", "GC since the boot (ms)", GC_MS),
            *by_round("Memory in each round", nil, "memory (MB)") { |part| part.value(memory) },
            *by_round("GC in each round", nil, "GC per #{run.unit} (ms)") { |part| gc_time(part) },
            *collections
          ]
        end

        private

        #: (Run::Measurement) -> Float?
        def gc_time(part)
          total_ms = part.gc_ms
          part.per_request(total_ms) if total_ms
        end

        # Only the last round is shown, because rounds differ in length.
        #
        #: (String, String, Integer) -> Array[Exhibit]
        def timeline(title, axis, column)
          rows = drawn.flat_map { |variant| moments(variant, axis, column) }
          return [] if rows.uniq { |row| row.fetch(:count) }.size < 2

          x = Chart.number("count", "#{run.unit}s since the start")
          layer = lines({x: x, y: Chart.number("value", axis)}, dots: true)
          caption = "In the last round, from its warm-up to its end."
          [exhibit(title, caption, rows, [layer], height: 200)]
        end

        #: (Integer, String, Integer) -> Array[spec]
        def moments(variant, axis, column)
          run.measurements(variant).last(1).flat_map(&:timeline).filter_map do |moment|
            value = moment[column]
            next unless value

            age = Figures.count(moment[0].to_i, run.unit)
            tip = "#{name(variant)} after #{age}\n#{axis}: #{Figures.number(value.to_f)}"
            {variant: name(variant), count: moment[0], value: value, tip: tip}
          end
        end

        #: () -> Array[Table]
        def collections
          counted = ranked.sort.select { |variant| total(variant).minor_gcs }
          rows = counted.map do |variant|
            part = total(variant)
            counts = [part.minor_gcs, part.major_gcs].map { Cell::Count.new(_1.to_i) }
            [name(variant), *counts, Cell::Number.new(gc_time(part))]
          end
          heading = ["while timed", "minor GCs", "major GCs", "GC per #{run.unit} (ms)"]
          rows.empty? ? [] : [Table.new(heading, rows)]
        end
      end
    end
  end
end
