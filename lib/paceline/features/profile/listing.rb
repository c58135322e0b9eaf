# frozen_string_literal: true

module Paceline
  module Profile
    # A profile as tables and as JSON. Weights are for one request, run or boot.
    class Listing
      SHOWN = 12

      # The JSON lists this many methods and lines, and also every method of the app.
      KEPT = 200

      # @rbs @result: Result
      # @rbs @summary: Summary
      # @rbs @options: Options

      #: (Result) -> void
      def initialize(result)
        @result = result
        @summary = result.summary
        @options = result.options
      end

      #: () -> Array[Table]
      def tables
        gems = shares(@options.native? ? "library" : "gem", @summary.gems)
        labelled = parts.transform_keys { |part| Attribution::PARTS.fetch(part) }
        splits = [shares("part", labelled), endpoints, shares("thread", @summary.threads)]
        [lines, methods_table, gems].reject(&:empty?) + splits.select { _1.rows.size > 1 }
      end

      #: () -> Run::Record::json
      def to_h
        rows = @summary.rows.select.with_index { |row, index| index < KEPT || row.frame.app? }
        @options.to_h.merge(
          "unit" => @options.unit, "per" => @result.noun, "total" => per_unit(@summary.total),
          @options.counted => @summary.count,
          "methods" => rows.map { |row| method_hash(row) }, "lines" => line_hashes,
          "gems" => named(@summary.gems), "parts" => named(parts),
          "threads" => named(@summary.threads), "endpoints" => endpoint_hashes,
          "files" => Exports.written(@result.run.dir).values
        )
      end

      private

      #: (Float) -> Float
      def per_unit(weight) = (weight / @result.units).round(4).to_f

      #: (Summary::Row) -> Run::Record::json
      def method_hash(row)
        weights = {"own" => per_unit(row.own), "total" => per_unit(row.total)}
        row.frame.to_h.merge(weights, {@options.counted => row.times})
      end

      #: () -> Array[Run::Record::json]
      def line_hashes
        @summary.lines.first(KEPT).map do |line, weight|
          line.frame.to_h.merge("line" => line.number, "own" => per_unit(weight))
        end
      end

      #: () -> Array[Run::Record::json]
      def endpoint_hashes
        endpoint_rows.map do |name, count, weight|
          {"name" => name, "requests" => count, "total" => (weight / count).round(4)}
        end
      end

      #: (Hash[String, Float]) -> Array[Run::Record::json]
      def named(weights)
        weights.map { |name, weight| {"name" => name, "total" => per_unit(weight)} }
      end

      #: (Float) -> Table::row
      def cells(weight) = [Cell::Number.new(weight / @result.units), share(weight)]

      #: (Float) -> Cell::Share
      def share(weight) = Cell::Share.new(weight / @summary.total)

      #: () -> Hash[String, Float]
      def parts = @options.native? ? {} : @summary.parts

      #: () -> Table
      def methods_table
        rows = @summary.rows.first(SHOWN).select { |row| row.own.positive? }.map do |row|
          place = row.frame.file ? row.frame.place : row.frame.origin.to_s
          [row.frame.name, *cells(row.own), share(row.total), Cell::Count.new(row.times), place]
        end
        columns = ["own #{@options.unit}", "own", "with calls", @options.counted, "place"]
        Table.new(["method", *columns], rows, title: "Costliest methods")
      end

      #: () -> Table
      def lines
        rows = @summary.lines.first(SHOWN).map do |line, weight|
          ["#{line.frame.file}:#{line.number}", *cells(weight), line.frame.name]
        end
        heading = ["line, with the libraries it calls", @options.unit, "share", "method"]
        Table.new(heading, rows, title: "Costliest lines")
      end

      #: (String, Hash[String, Float]) -> Table
      def shares(title, weights)
        rest = weights.values.drop(SHOWN)
        shown = weights.first(SHOWN).to_h
        shown["#{rest.size} more"] = rest.sum(0.0) if rest.any?
        rows = shown.map { |name, weight| [name, *cells(weight)] }
        Table.new([title, @options.unit, "share"], rows, title: "By #{title}")
      end

      #: () -> Array[[String, Integer, Float]]
      def endpoint_rows
        @summary.endpoints.map do |index, weight|
          [@result.endpoint(index), @result.requests(index), weight]
        end
      end

      #: () -> Table
      def endpoints
        rows = endpoint_rows.map do |name, requests, weight|
          [name, Cell::Count.new(requests), Cell::Number.new(weight / requests), share(weight)]
        end
        heading = ["endpoint", "requests", "#{@options.unit} each", "share"]
        Table.new(heading, rows, title: "By endpoint")
      end
    end
  end
end
