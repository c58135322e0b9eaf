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
        causes = [("#{label(part)} (#{signed(change.value)} ms a #{@unit})" if part && change), *culprit, *query].compact
        return "In the profiles of #{@difference.name}, no part, method or query differs beyond the noise." if causes.empty?

        "In the profiles of #{@difference.name}, the most changed #{causes.one? ? "is" : "are"} #{causes.join("; ")}."
      end

      #: () -> Array[Report::Tables::table]
      def tables
        own, others = @difference.moved.partition { |frame, _| frame.app? }
        methods = [methods_table("app method, with its libraries", own), methods_table("library method", others)]
        [parts, *methods, queries].select { |rows| rows.size > 1 }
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

      #: (Float) -> String
      def signed(value) = "#{value.negative? ? "-" : "+"}#{Figures.number(value.abs)}"

      #: (String) -> String
      def label(part) = (part == Ledger::REST && @unit != "request") ? "start and exit" : Difference::PARTS.fetch(part)

      #: (String) -> String
      def brief(sql) = (sql.size > SQL_WIDTH) ? "#{sql[0, 45]} ... #{sql[-50..]}" : sql

      #: () -> Array[String]
      def culprit
        @difference.moved.first(1).map { |frame, change| "#{frame.name} at #{frame.place} (#{signed(change.value)} ms)" }
      end

      #: () -> Array[String]
      def query
        @difference.queries.first(1).map do |frame, time, count|
          amount = count.real? ? "#{signed(count.value)} runs" : "#{signed(time.value)} ms"
          "a query#{" at #{frame.place}" if frame.file} (#{amount})"
        end
      end

      #: (Change) -> Array[String]
      def cells(change) = [Figures.number(change.before), Figures.number(change.after), signed(change.value)]

      #: (String, *String) -> Array[String]
      def heading(title, *more) = ["#{title} (ms a #{@unit})", @baseline, @difference.name, "change", *more]

      #: () -> Report::Tables::table
      def parts
        seen = @difference.parts.reject { |_, change| change.before.zero? && change.after.zero? }
        rows = seen.transform_keys { |part| label(part) }.merge("all" => @difference.whole)
        [heading("part", "noise"), *rows.map { |name, change| [name, *cells(change), change.real? ? "beyond" : "within"] }]
      end

      #: (String, Array[[Frame, Change]]) -> Report::Tables::table
      def methods_table(title, rows)
        [heading(title, "place"), *rows.first(SHOWN).map { |frame, change| [frame.name, *cells(change), frame.place] }]
      end

      #: () -> Report::Tables::table
      def queries
        rows = @difference.queries.first(SHOWN).map do |frame, time, count|
          [brief(frame.name), *cells(time), cells(count).first(2).join(" to "), frame.place]
        end
        [heading("query", "runs", "place"), *rows]
      end

      #: (Frame, Change, Change) -> Hash[String, untyped]
      def query_hash(frame, time, count)
        {"sql" => frame.name, "file" => frame.file, "line" => frame.line, **time.to_h,
         "before_count" => count.before.round(4), "after_count" => count.after.round(4), "change_count" => count.value.round(4)}
      end
    end
  end
end
