# frozen_string_literal: true

module Paceline
  module Diff
    # What the counts add to the result of a comparison.
    class Section < Report::Section
      #: () -> Array[Table]
      def tables
        text = Text.new(result.run)
        variants.select(&:changed?).map do |variant|
          rows = variant.endpoints.select(&:changed?).map do |endpoint|
            query = endpoint.queries.first(1).map { |change| text.query(change) }.join
            [endpoint_name(endpoint), text.figures(endpoint).join(", "), query] #: Table::row
          end
          title = "Counts of #{variant.name}"
          heading = ["endpoint", "what changed in #{variant.name}", "the query that changed most"]
          Table.new(heading, rows, title: title)
        end
      end

      # Counts are exact, so they need no rounds. This names the endpoint whose queries changed
      # most, by its weight, and the line that runs them.
      #
      #: () -> Array[String]
      def highlights
        changed = variants.flat_map(&:endpoints).select { |endpoint| endpoint.amounts.any? }
        first = changed.max_by(&:weighted_queries)
        return [] unless first

        figures = Text.new(result.run).figures(first).join(", ")
        place = first.queries.max_by { |query| query.difference.abs }&.place
        more = " (and #{Figures.count(changed.size - 1, "more endpoint")})" if changed.size > 1
        ["Counted in #{endpoint_name(first)}: #{figures}#{"; see #{place}" if place}#{more}."]
      end

      #: () -> Run::Record::json
      def to_h = {"counts" => variants.map { |variant| variant_hash(variant) }}

      private

      #: () -> Array[Run::Counts::Variant]
      def variants = result.run.head.counts&.variants.to_a

      #: (Run::Counts::Endpoint) -> String
      def endpoint_name(endpoint) = result.run.endpoints.fetch(endpoint.index)

      #: (Run::Counts::Variant) -> Run::Record::json
      def variant_hash(variant)
        {
          "variant" => variant.name, "requests" => variant.requests, "changed" => variant.changed?,
          "endpoints" => variant.endpoints.map { |endpoint| endpoint_hash(endpoint) }
        }
      end

      #: (Run::Counts::Endpoint) -> Run::Record::json
      def endpoint_hash(endpoint)
        {
          "name" => endpoint_name(endpoint), "changed" => endpoint.changed?,
          "failure" => endpoint.failure, "baseline" => endpoint.baseline,
          "amounts" => endpoint.amounts.transform_values(&:to_h),
          "queries" => endpoint.queries.map(&:to_h), "status" => endpoint.status&.to_h,
          "response" => endpoint.response
        }
      end
    end
  end
end
