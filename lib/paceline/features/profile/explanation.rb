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
      # @rbs @counted: bool

      # If the queries were `counted`, the profiles are asked only for their times.
      #
      #: (Difference, String, String, ?counted: bool) -> void
      def initialize(difference, baseline, unit, counted: false)
        @counted = counted
        @difference = difference
        @baseline = baseline
        @unit = unit
      end

      #: () -> String
      def sentence
        causes = [top_part, top_method, top_query].compact
        start = "In the profiles of #{@difference.name}"
        things = @counted ? "part or method" : "part, method or query"
        return "#{start}, no #{things} differs beyond the noise." if causes.empty?

        "#{start}, the most changed #{causes.one? ? "is" : "are"} #{causes.join("; ")}."
      end

      #: () -> Array[Table]
      def tables
        own, others = @difference.changed_methods.partition { |frame, _| frame.app? }
        app = methods_table("app method, with its libraries", own)
        [parts, app, methods_table("library method", others), queries].reject(&:empty?)
      end

      # Each key has a list, whose rows name the variant.
      #
      #: () -> Hash[String, Array[Run::Record::json]]
      def to_h
        lists = {
          "variants" => [@difference.whole.to_h.merge("rounds" => @difference.rounds)],
          "parts" => @difference.parts.map do |part, change|
            {"name" => part, **change.to_h, "beyond_noise" => change.beyond_noise?}
          end,
          "methods" => @difference.changed_methods.map do |frame, change|
            frame.to_h.merge(change.to_h)
          end,
          "queries" => changed_queries.map do |frame, time, count|
            query_hash(frame, time, count)
          end
        }
        lists.transform_values { |rows| rows.map { _1.merge("variant" => @difference.name) } }
      end

      private

      #: () -> Array[[Frame, Change, Change]]
      def changed_queries
        all = @difference.changed_queries
        @counted ? all.select { |_, time, _| time.beyond_noise? } : all
      end

      #: (String) -> String
      def label(part)
        return "start and exit" if part == Breakdown::REST && @unit != "request"

        Difference::PARTS.fetch(part)
      end

      #: (String) -> String
      def brief(sql) = (sql.size > SQL_WIDTH) ? "#{sql[0, 45]} ... #{sql[-50..]}" : sql

      #: () -> String?
      def top_part
        changed = @difference.parts.select { |_, change| change.beyond_noise? }
        part, change = changed.max_by { |_, own| own.value.abs }
        "#{label(part)} (#{Figures.signed(change.value)} ms a #{@unit})" if part && change
      end

      #: () -> String?
      def top_method
        frame, change = @difference.changed_methods.first
        "#{frame.name} at #{frame.place} (#{Figures.signed(change.value)} ms)" if frame && change
      end

      #: () -> String?
      def top_query
        frame, time, count = changed_queries.first
        return unless frame && time && count

        change, unit = (count.beyond_noise? && !@counted) ? [count, "runs"] : [time, "ms"]
        "a query#{" at #{frame.place}" if frame.file} (#{Figures.signed(change.value)} #{unit})"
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
          [name, *cells(change), change.beyond_noise? ? "beyond" : "within"]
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
        rows = changed_queries.first(SHOWN).map do |frame, time, count|
          runs = Cell::Span.new(Cell::Number.new(count.before), Cell::Number.new(count.after))
          [brief(frame.name), *cells(time), runs, frame.place]
        end
        table("query", %w[runs place], rows)
      end

      #: (Frame, Change, Change) -> Run::Record::json
      def query_hash(frame, time, count)
        {"sql" => frame.name, "file" => frame.file, "line" => frame.line, **time.to_h,
         "before_count" => count.before.round(4), "after_count" => count.after.round(4),
         "change_count" => count.value.round(4)}
      end
    end
  end
end
