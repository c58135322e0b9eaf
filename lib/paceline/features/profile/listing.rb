# frozen_string_literal: true

module Paceline
  module Profile
    # A profile's tables, and the same for programs. Weights are for each request, run or boot.
    class Listing
      SHOWN = 12

      # The JSON has this many rows of a kind, and every method of the app.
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
        labelled = parts.transform_keys { |part| Charges::PARTS.fetch(part) }
        splits = [shares("part", labelled), endpoints, shares("thread", @summary.threads)]
        [methods_table, lines, gems].reject(&:empty?) + splits.select { _1.rows.size > 1 }
      end

      #: () -> Hash[String, untyped]
      def to_h
        rows = @summary.rows.select.with_index { |row, index| index < KEPT || row.frame.app? }
        @options.to_h.merge(
          "unit" => @options.unit, "per" => @result.noun, "total" => each(@summary.total), @options.counted => @summary.count,
          "methods" => rows.map { |row| method_hash(row) }, "lines" => line_hashes,
          "gems" => named(@summary.gems), "parts" => named(parts), "threads" => named(@summary.threads),
          "endpoints" => endpoint_hashes, "files" => Files.written(@result.run.dir).values
        )
      end

      private

      #: (Float) -> Float
      def each(weight) = (weight / @result.units).round(4).to_f

      #: (Summary::Row) -> Hash[String, untyped]
      def method_hash(row)
        row.frame.to_h.merge("own" => each(row.own), "total" => each(row.total), @options.counted => row.times)
      end

      #: () -> Array[Hash[String, untyped]]
      def line_hashes
        @summary.lines.first(KEPT).map { |(frame, line), weight| frame.to_h.merge("line" => line, "own" => each(weight)) }
      end

      #: () -> Array[Hash[String, untyped]]
      def endpoint_hashes
        endpoint_rows.map { |name, count, weight| {"name" => name, "requests" => count, "total" => (weight / count).round(4)} }
      end

      #: (Hash[String, Float]) -> Array[Hash[String, untyped]]
      def named(weights) = weights.map { |name, weight| {"name" => name, "total" => each(weight)} }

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
        heading = ["method", "own #{@options.unit}", "own", "with calls", @options.counted, "place"]
        Table.new(heading, rows)
      end

      #: () -> Table
      def lines
        rows = @summary.lines.first(SHOWN).map do |(frame, line), weight|
          ["#{frame.file}:#{line}", *cells(weight), frame.name]
        end
        Table.new(["line, with the libraries it calls", @options.unit, "share", "place"], rows)
      end

      #: (String, Hash[String, Float]) -> Table
      def shares(title, weights)
        rest = weights.values.drop(SHOWN)
        shown = rest.empty? ? weights : weights.first(SHOWN).to_h.merge("#{rest.size} more" => rest.sum(0.0))
        rows = shown.map { |name, weight| [name, *cells(weight)] }
        Table.new([title, @options.unit, "share"], rows)
      end

      #: () -> Array[[String, Integer, Float]]
      def endpoint_rows
        @summary.endpoints.map { |index, weight| [@result.endpoint(index), @result.requests(index), weight] }
      end

      #: () -> Table
      def endpoints
        rows = endpoint_rows.map do |name, requests, weight|
          [name, Cell::Count.new(requests), Cell::Number.new(weight / requests), share(weight)]
        end
        Table.new(["endpoint", "requests", "#{@options.unit} each", "share"], rows)
      end
    end
  end
end
