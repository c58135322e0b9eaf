# frozen_string_literal: true

module Paceline
  module Profile
    # The queries that one variant runs more or less often than the baseline. They come from the
    # exact counts, so they are known even if no round was profiled.
    class CountedQueries
      # How often a statement runs for one request of the scenario, where its count changed.
      Row = Struct.new(
        :query, #: Run::Counts::Query
        :before, #: Float
        :after #: Float
      )

      # @rbs @variant: Run::Counts::Variant
      # @rbs @baseline: String
      # @rbs @rows: Array[Row]

      #: (Run::Counts::Variant, String) -> void
      def initialize(variant, baseline)
        @variant = variant
        @baseline = baseline
        statements = variant.endpoints.flat_map(&:queries).group_by(&:sql).values
        @rows = statements.map { |same| row(same) }.sort_by { |row| -(row.after - row.before).abs }
      end

      #: () -> String
      def name = @variant.name

      #: () -> String?
      def sentence
        query = @rows.first&.query
        return unless query

        place = " at #{query.place}" if query.place
        "In #{name}, the most changed query is #{Diff::Text.brief(query.sql)}#{place}: " \
          "it runs #{Figures.count(query.after, "time")} in a request, " \
          "and #{query.before} in #{@baseline}."
      end

      #: () -> Table
      def table
        rows = @rows.first(Explanation::SHOWN).map do |row|
          figures = [Cell::Number.new(row.before), Cell::Number.new(row.after)]
          change = Cell::Number.new(row.after - row.before, :signed)
          [Diff::Text.brief(row.query.sql), *figures, change, row.query.place.to_s] #: Table::row
        end
        heading = ["query (runs a request)", @baseline, name, "change", "place"]
        Table.new(heading, rows, title: "Counted queries of #{name}")
      end

      # The times are nil, as only a profile has them.
      #
      #: () -> Array[Run::Record::json]
      def to_a
        times = %w[before_ms after_ms change_ms low_ms high_ms].to_h { |key| [key, nil] }
        @rows.map do |row|
          row.query.to_h.slice("sql", "file", "line").merge(times, {
            "before_count" => row.before.round(4), "after_count" => row.after.round(4),
            "change_count" => (row.after - row.before).round(4), "variant" => name
          })
        end
      end

      private

      #: (Array[Run::Counts::Query]) -> Row
      def row(same)
        largest = same.max_by { |query| query.difference.abs } || raise(ArgumentError)
        Row.new(largest, mean(largest.sql, &:before), mean(largest.sql, &:after))
      end

      #: (String) { (Run::Counts::Query) -> Integer } -> Float
      def mean(sql, &count)
        @variant.mean do |endpoint|
          endpoint.queries.select { |query| query.sql == sql }.map(&count).sum
        end
      end
    end
  end
end
