# frozen_string_literal: true

module Paceline
  module Memory
    # The GC profile of a soak's result: collections by reason, and allocations by endpoint.
    class GcSection < Report::Section
      # One collection, or all that had the same reason.
      class Collection < Run::Record
        def count = required("count") #: Integer
        def total_ms = required("total_ms") #: Float
        def max_ms = raw("max_ms") #: Float?
        def pause_ms = raw("pause_ms") #: Float?

        #: () -> String
        def label
          major = " (#{raw("major_reason")})" if raw("major_reason")
          "#{raw("kind")}, by #{raw("reason")}#{major}"
        end
      end

      # The key "gc" of a soak's log.
      class GcProfile < Run::Record
        def requests = required("requests") #: Integer
        def gc_ms = required("gc_ms") #: Float
        def minor_count = raw("minor_count") #: Integer
        def major_count = raw("major_count") #: Integer
        def reasons = Collection.list(raw("reasons")) #: Array[Collection]
        def collections = Collection.list(raw("collections")) #: Array[Collection]
      end

      # @rbs @log: SoakLog
      # @rbs @profile: GcProfile?

      #: (Report::Result, SoakLog) -> void
      def initialize(result, log)
        super(result)
        @log = log
        @profile = log.gc
      end

      #: () -> Array[String]
      def sentences
        gc = @profile
        return [] unless gc

        requests = [gc.requests, 1].max
        if gc.reasons.empty?
          profiled = Figures.count(requests, "profiled request")
          return ["No collection ran in #{profiled}, so the cost of GC was not measured."]
        end

        ["GC takes #{Figures.number(gc.gc_ms.fdiv(requests))} ms a request: " \
          "#{gc.minor_count} minor and #{gc.major_count} major collections " \
          "in #{Figures.count(requests, "request")}."]
      end

      #: () -> Array[Table]
      def tables = [collections_table, allocations_table].reject(&:empty?)

      #: () -> Array[Report::Exhibit]
      def exhibits
        collections = @profile&.collections || []
        return [] if collections.empty?

        values = collections.each_with_index.map do |one, index|
          {number: index + 1, pause: one.pause_ms, kind: one.label}
        end
        encoding = {x: {field: "number", type: "quantitative", title: "collection"},
                    y: {field: "pause", type: "quantitative", title: "pause (ms)"},
                    color: {field: "kind", type: "nominal", title: nil}}
        mark = {type: "point", filled: true, tooltip: true}
        [Report::Exhibit.new(title: "GC pauses",
          caption: "Each collection of the warmed app, one worker after the other.",
          chart: {data: {values: values}, mark: mark, encoding: encoding})]
      end

      #: () -> Run::Record::json
      def to_h
        endpoints = allocations.map { |row| row.to_h.merge("endpoint" => endpoint_of(row)) }
        {"gc" => @profile&.to_h&.merge("endpoints" => endpoints)}
      end

      private

      #: () -> Table
      def collections_table
        reasons = @profile&.reasons || []
        rows = reasons.map do |reason|
          count = reason.count
          times = [reason.total_ms.fdiv(count), reason.max_ms, reason.total_ms]
          [reason.label, Cell::Count.new(count), *times.map { |time| Cell::Number.new(time) }]
        end
        Table.new(["collections", "count", "mean pause (ms)", "longest (ms)", "total (ms)"], rows,
          title: "Garbage collection")
      end

      #: () -> Table
      def allocations_table
        rows = allocations.map { |row| [endpoint_of(row), Cell::Count.new(row.objects)] }
        Table.new(["endpoint", "objects a request"], rows, title: "Allocations by endpoint")
      end

      #: () -> Array[SoakLog::Allocations]
      def allocations = @log.allocations.sort_by { |row| -row.objects }

      #: (SoakLog::Allocations) -> String
      def endpoint_of(row) = result.run.endpoints.fetch(row.endpoint)
    end
  end
end
