# frozen_string_literal: true

module Paceline
  module Memory
    # The GC profile of a soak's result: collections by reason, and allocations by endpoint.
    class GcSection < Report::Section
      #: () -> Array[String]
      def sentences
        gc = profile or return []
        requests = [gc.fetch("requests"), 1].max
        if list("gc", "reasons").empty?
          return ["No collection ran in #{Figures.count(requests, "profiled request")}, so the cost of GC was not measured."]
        end

        ["GC takes #{Figures.number(gc.fetch("gc_ms").fdiv(requests))} ms a request: " \
          "#{gc["minor_count"]} minor and #{gc["major_count"]} major collections in #{Figures.count(requests, "request")}."]
      end

      #: () -> Array[Table]
      def tables = [collections_table, allocations_table].reject(&:empty?)

      #: () -> Array[Report::Exhibit]
      def exhibits
        collections = list("gc", "collections")
        return [] if collections.empty?

        values = collections.each_with_index.map { |one, index| {number: index + 1, pause: one["pause_ms"], kind: label(one)} }
        encoding = {x: {field: "number", type: "quantitative", title: "collection"}, color: {field: "kind", type: "nominal", title: nil},
                    y: {field: "pause", type: "quantitative", title: "pause (ms)"}}
        [Report::Exhibit.new(title: "GC pauses", caption: "Each collection of the warmed app, one worker after the other.",
          chart: {data: {values: values}, mark: {type: "point", filled: true, tooltip: true}, encoding: encoding}, widget: nil, data: nil)]
      end

      #: () -> Hash[String, untyped]
      def to_h = {"gc" => profile&.merge("endpoints" => allocations)}

      private

      #: () -> Table
      def collections_table
        rows = list("gc", "reasons").map do |reason|
          count = reason.fetch("count")
          times = [reason.fetch("total_ms").fdiv(count), reason["max_ms"], reason["total_ms"]]
          [label(reason), Cell::Count.new(count), *times.map { |time| Cell::Number.new(time) }]
        end
        Table.new(["collections", "count", "mean pause (ms)", "longest (ms)", "total (ms)"], rows)
      end

      #: () -> Table
      def allocations_table
        rows = allocations.map { [_1.fetch("endpoint"), Cell::Count.new(_1.fetch("objects"))] }
        Table.new(["endpoint", "objects a request"], rows)
      end

      #: (*String) -> Array[Hash[String, untyped]]
      def list(*keys) = result.run.head.dig("soak", *keys) || []

      #: () -> Hash[String, untyped]?
      def profile = result.run.head.dig("soak", "gc")

      #: () -> Array[Hash[String, untyped]]
      def allocations
        list("allocations").sort_by { |row| -row.fetch("objects") }
          .map { |row| row.merge("endpoint" => result.run.endpoints.fetch(row.fetch("endpoint"))) }
      end

      #: (Hash[String, untyped]) -> String
      def label(one) = "#{one["kind"]}, by #{one["reason"]}#{" (#{one["major_reason"]})" if one["major_reason"]}"
    end
  end
end
