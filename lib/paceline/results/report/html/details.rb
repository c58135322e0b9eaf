# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # The tables of the other outputs, and those that they leave out of a matrix.
      class Details < Topic
        # The folded tables have about this many rows at most, which keeps the file small.
        FOLDED_ROWS = 800

        #: () -> String
        def title = "Figures"

        #: () -> Array[block]
        def blocks
          notes = result.footnotes.map { |line| tag("p", line, class: "note") }
          [*result.tables.select { |rows| rows.size > 1 }, *others, *notes]
        end

        private

        #: () -> Array[Markup]
        def others
          return [] unless result.instance_of?(Result) && primary.any?

          tables = Tables.new(result)
          (ranked - [0]).drop(Tables::DETAILED).first(FOLDED_ROWS / (run.metrics.size + total(0).tally.by_endpoint.size)).map do |variant|
            folded(name(variant), [tables.metrics(variant), (tables.endpoints(variant) if result.comparisons.by_endpoint?)].compact)
          end
        end
      end
    end
  end
end
