# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Memory and garbage collection, within a round and from round to round.
      class Resources < RoundTopic
        # The places in a row of a round's timeline.
        MEMORY = 1
        GC_MS = 4

        #: () -> String
        def title = "Memory and GC"

        #: () -> Array[block]
        def blocks
          return [] if result.climb?

          [
            *timeline("Memory over time", "memory (MB)", MEMORY), *timeline("GC over time", "GC since the boot (ms)", GC_MS),
            *by_round("Memory in each round", nil, "memory (MB)") { |part| part.value(Metric.fetch("memory_mb")) },
            *by_round("GC in each round", nil, "GC per #{run.unit} (ms)") { |part| gc_time(part) },
            *collections
          ]
        end

        private

        #: (Run::Measurement) -> Float?
        def gc_time(part) = part.gc_ms&.then { |milliseconds| part.per_request(milliseconds) }

        # Rounds differ in length, so one is shown.
        #
        #: (String, String, Integer) -> Array[Exhibit]
        def timeline(title, axis, column)
          rows = drawn.flat_map do |variant|
            moments = run.measurements(variant).last(1).flat_map(&:timeline)
            moments.select { |moment| moment[column] }.map do |moment|
              {variant: name(variant), count: moment[0], value: moment[column],
               tip: "#{name(variant)} after #{Figures.count(moment[0].to_i, run.unit)}\n#{axis}: #{Figures.number(moment[column].to_f)}"}
            end
          end
          return [] if rows.uniq { |row| row.fetch(:count) }.size < 2

          encoding = {x: Chart.number("count", "#{run.unit}s since the start"), y: Chart.number("value", axis)}
          [exhibit(title, "In the last round, from its warm-up to its end.", rows, [lines(encoding, dots: true)], height: 200)]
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
