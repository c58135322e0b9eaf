# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Names the endpoint with the biggest proven change, and the biggest one the other way.
      class BiggestChange < Topic
        #: () -> Array[block]
        def blocks
          return [] unless result.instance_of?(Result) && primary.any?

          endpoints = result.comparisons.endpoints.select { |one| one.variant == leader }
          (endpoints.size > 1) ? [tag("p", sentence(endpoints), class: "answer biggest")] : []
        end

        private

        #: (Array[Comparison]) -> String
        def sentence(endpoints)
          whose = " of #{name(leader)}" if primary.size > 1
          proven = endpoints.select { |one| %i[better worse].include?(result.outcome(one)) }
          by_size = proven.sort_by { |one| -one.magnitude }
          first, other = by_size.uniq { |one| result.outcome(one) }
          return "No single endpoint#{whose} has a proven change." unless first

          contrast = " But #{other_way(other)}." if other
          "The biggest proven change#{whose} is on #{endpoint(first)}: #{change(first)}.#{contrast}"
        end

        #: (Comparison) -> String
        def other_way(comparison) = "#{endpoint(comparison)} is #{change(comparison)}"

        #: (Comparison) -> String
        def endpoint(comparison) = run.endpoints.fetch(comparison.endpoint.to_i)

        #: (Comparison) -> String
        def change(comparison)
          fraction = comparison.verdict.change
          "#{Figures.percent(fraction, 1)} #{fraction.positive? ? "slower" : "faster"}"
        end
      end
    end
  end
end
