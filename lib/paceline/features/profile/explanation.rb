# frozen_string_literal: true

module Paceline
  module Profile
    # One variant's difference from the baseline, in words, tables and JSON.
    class Explanation
      SHOWN = 10
      SQL_WIDTH = 100

      # @rbs @difference: Difference
      # @rbs @baseline: String
      # @rbs @unit: String

      #: (Difference, String, String) -> void
      def initialize(difference, baseline, unit)
        @difference = difference
        @baseline = baseline
        @unit = unit
      end

      #: () -> String
      def sentence
        part, change = @difference.parts.select { |_, own| own.real? }.max_by { |_, own| own.value.abs }
        causes = [("#{label(part)} (#{Figures.signed(change.value)} ms a #{@unit})" if part && change), *culprit, *query].compact
        return "In the profiles of #{@difference.name}, no part, method or query differs beyond the noise." if causes.empty?

        "In the profiles of #{@difference.name}, the most changed #{causes.one? ? "is" : "are"} #{causes.join("; ")}."
      end

      #: () -> Array[Table]
      def tables
        own, others = @difference.moved.partition { |frame, _| frame.app? }
        methods = [methods_table("app method, with its libraries", own), methods_table("library method", others)]
        [parts, *methods, queries].reject(&:empty?)
      end

      # Each key has a list, whose rows name the variant.
      #
      #: () -> Hash[String, Array[Hash[String, untyped]]]
      def to_h
        {
          "variants" => [@difference.whole.to_h.merge("rounds" => @difference.rounds)],
          "parts" => @difference.parts.map { |part, change| {"name" => part, **change.to_h, "beyond_noise" => change.real?} },
          "methods" => @difference.moved.map { |frame, change| frame.to_h.merge(change.to_h) },
          "queries" => @difference.queries.map { |frame, time, count| query_hash(frame, time, count) }
        }.transform_values { |rows| rows.map { |row| row.merge("variant" => @difference.name) } }
      end

      private

      #: (String) -> String
      def label(part) = (part == Ledger::REST && @unit != "request") ? "start and exit" : Difference::PARTS.fetch(part)

      #: (String) -> String
      def brief(sql) = (sql.size > SQL_WIDTH) ? "#{sql[0, 45]} ... #{sql[-50..]}" : sql

      #: () -> Array[String]
      def culprit
        @difference.moved.first(1).map { |frame, change| "#{frame.name} at #{frame.place} (#{Figures.signed(change.value)} ms)" }
      end

      #: () -> Array[String]
      def query
        @difference.queries.first(1).map do |frame, time, count|
          amount = count.real? ? "#{Figures.signed(count.value)} runs" : "#{Figures.signed(time.value)} ms"
          "a query#{" at #{frame.place}" if frame.file} (#{amount})"
        end
      end

      #: (Change) -> Table::row
      def cells(change)
        difference = Cell::Number.new(change.value, :signed)
        [Cell::Number.new(change.before), Cell::Number.new(change.after), difference]
      end

      #: (String, Array[String], Array[Table::row]) -> Table
      def table(subject, last_columns, rows)
        first = "#{subject} (ms a #{@unit})"
        heading = [first, @baseline, @difference.name, "change", *last_columns]
        Table.new(heading, rows, title: "#{first} of #{@difference.name}")
      end

      #: () -> Table
      def parts
        seen = @difference.parts.reject { |_, change| change.before.zero? && change.after.zero? }
        changes = seen.transform_keys { |part| label(part) }.merge("all" => @difference.whole)
        rows = changes.map do |name, change|
          [name, *cells(change), change.real? ? "beyond" : "within"]
        end
        table("part", ["noise"], rows)
      end

      #: (String, Array[[Frame, Change]]) -> Table
      def methods_table(subject, moved)
        rows = moved.first(SHOWN).map { |frame, change| [frame.name, *cells(change), frame.place] }
        table(subject, ["place"], rows)
      end

      #: () -> Table
      def queries
        rows = @difference.queries.first(SHOWN).map do |frame, time, count|
          runs = Cell::Span.new(Cell::Number.new(count.before), Cell::Number.new(count.after))
          [brief(frame.name), *cells(time), runs, frame.place]
        end
        table("query", %w[runs place], rows)
      end

      #: (Frame, Change, Change) -> Hash[String, untyped]
      def query_hash(frame, time, count)
        {"sql" => frame.name, "file" => frame.file, "line" => frame.line, **time.to_h,
         "before_count" => count.before.round(4), "after_count" => count.after.round(4), "change_count" => count.value.round(4)}
      end
    end
  end
end
