# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # The result's tables. For a matrix, also those of the variants that other formats omit.
      class Details < Topic
        # The folded tables have about this many rows at most, which keeps the file small.
        FOLDED_ROWS = 800

        #: () -> String
        def title = "Figures"

        #: () -> Array[block]
        def blocks
          # Where there are remedies, the footnotes repeat them.
          lines = result.remedies.empty? ? result.footnotes : [] #: Array[String]
          notes = lines.map { |line| tag("p", line, class: "note") }
          [*result.tables.reject(&:empty?), *others, *notes]
        end

        private

        #: () -> Array[Markup]
        def others
          return [] unless result.instance_of?(Result) && primary.any?

          tables = ComparisonTables.new(result)
          rows_each = run.metrics.size + total(0).tally.by_endpoint.size
          variants = (ranked - [0]).drop(Ranking::DETAILED).first(FOLDED_ROWS / rows_each)
          variants.map { |variant| folded(name(variant), tables.of(variant)) }
        end
      end
    end
  end
end
