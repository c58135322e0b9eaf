# frozen_string_literal: true

module Paceline
  module Diff
    # A run's counts in words. It shows only what changed.
    class Text
      # A statement is cut so that its line fits the screen, but only within these widths.
      SQL_WIDTHS = (40..72) #: Range[Integer]
      LINE_WIDTH = Report::Screen::WIDEST - 4

      # An action that is named after a route, as `init` does it, only repeats its request.
      ROUTE_NAME = %r{\A/\S*: (?=GET /)}

      MOST_QUERIES = 5
      GAP = "   "

      # Small counts are shown as they are, and the others as a percentage.
      AS_SHARE = %w[allocations bytes].freeze #: Array[String]

      # @rbs @run: Run::Folder
      # @rbs @variants: Array[Run::Counts::Variant]

      # A statement in one short line: without its list of columns and without quotes.
      #
      #: (String, ?Integer) -> String
      def self.brief(sql, width = SQL_WIDTHS.end)
        short = sql.delete('"`').sub(/\ASELECT (?!COUNT\(|1 AS one).*? FROM /, "SELECT ... FROM ")
        (short.size > width) ? "#{short[0, width - 3]}..." : short
      end

      #: (Run::Folder) -> void
      def initialize(run)
        @run = run
        @variants = run.head.counts&.variants.to_a
      end

      # For each variant, its sentence and its changes.
      #
      #: () -> Array[String]
      def lines = @variants.flat_map { |variant| [sentence(variant), *changes(variant)] }

      #: (Run::Counts::Variant) -> String
      def sentence(variant)
        start = "#{variant.name} against #{@run.variants.fetch(0)}:"
        return "#{start} the budget left no time to count." if variant.endpoints.empty?

        counted = variant.endpoints.reject(&:failure)
        return "#{start} no endpoint could be counted." if counted.empty?

        endpoints = Figures.count(counted.size, "endpoint")
        changed = counted.count(&:changed?)
        return "#{start} no change in the counts or responses of #{endpoints}." if changed.zero?

        "#{start} #{changed} of #{endpoints} changed."
      end

      # Endpoints with one cause stand together, under the one that users feel most.
      #
      #: (Run::Counts::Variant) -> Array[String]
      def changes(variant)
        shown = variant.endpoints.select { |one| one.changed? || one.failure }
        ranked = shown.sort_by { |one| [-one.weighted_queries, one.index] }
        ranked.group_by { |one| cause(one) }.values.flat_map do |alike|
          others = alike.drop(1).map { |one| "also in #{heading(one)}" }
          [heading(alike.fetch(0)), *(details(alike.fetch(0)) + others).map { "  #{_1}" }]
        end
      end

      # One changed statement, with its line.
      #
      #: (Run::Counts::Query) -> String
      def query(change)
        runs = if change.before.zero?
          "new: #{change.after}"
        elsif change.after.zero?
          "gone: #{change.before}"
        else
          "#{change.difference.positive? ? "more" : "fewer"}: #{change.before} → #{change.after}"
        end
        room = LINE_WIDTH - "#{runs} × #{GAP}#{change.place}".size
        sql = Text.brief(change.sql, room.clamp(SQL_WIDTHS))
        ["#{runs} × #{sql}", change.place].compact.join(GAP)
      end

      # What changed on an endpoint, such as "queries 9 → 58".
      #
      #: (Run::Counts::Endpoint) -> Array[String]
      def figures(endpoint)
        return ["fails on both sides"] if endpoint.failure

        amounts = endpoint.amounts.map { |name, change| amount(name, change) }
        response = "response changed" if endpoint.response.any?
        [status(endpoint.status), *amounts, response].compact
      end

      #: (Run::Counts::Endpoint) -> String
      def name(endpoint) = @run.endpoints.fetch(endpoint.index).sub(ROUTE_NAME, "")

      private

      #: (Run::Counts::Endpoint) -> String
      def heading(endpoint) = [name(endpoint), *figures(endpoint)].join(GAP)

      # The statements that changed and their lines. An endpoint with more to say stands alone.
      #
      #: (Run::Counts::Endpoint) -> (Integer | Array[String])
      def cause(endpoint)
        alone = endpoint.queries.empty? || endpoint.status || endpoint.response.any?
        alone ? endpoint.index : endpoint.queries.map { "#{_1.sql} #{_1.place}" }.sort
      end

      #: (Run::Counts::Status?) -> String?
      def status(change)
        return unless change
        return "fails its check on one side" if change.before == change.after

        "status #{change.before || "none"} → #{change.after || "none"}"
      end

      #: (String, Run::Counts::Change) -> String
      def amount(name, change)
        label = (name == "bytes") ? "size" : name
        if AS_SHARE.include?(name) && change.before.positive?
          share = change.after.fdiv(change.before) - 1
          "#{label} #{share.negative? ? "-" : "+"}#{Figures.percent(share)}"
        else
          "#{label} #{Figures.whole(change.before)} → #{Figures.whole(change.after)}"
        end
      end

      #: (Run::Counts::Endpoint) -> Array[String]
      def details(endpoint)
        reason = endpoint.failure || endpoint.status&.reason
        queries = endpoint.queries.first(MOST_QUERIES).map { |change| query(change) }
        hidden = endpoint.queries.size - MOST_QUERIES
        queries << "and #{hidden} more, which --format json lists" if hidden.positive?
        reason.to_s.lines(chomp: true) + queries + endpoint.response
      end
    end
  end
end
