# frozen_string_literal: true

module Paceline
  module Report
    # Finds the endpoints at which a variant answers otherwise than the baseline.
    class Responses
      # @rbs @result: Result

      #: (Result) -> void
      def initialize(result)
        @result = result
      end

      #: (Integer) -> Array[String]
      def unlike(variant)
        (unlike_content(variant) | unlike_size(@result.totals.fetch(variant))).sort.map { |endpoint| @result.run.endpoints.fetch(endpoint) }
      end

      private

      #: (Integer) -> Array[Integer]
      def unlike_content(variant)
        tallies = @result.run.measurements(variant).flat_map { |part| part.record.fetch("twins").to_a }
          .group_by { |endpoint, _| endpoint.to_i }
        tallies.select { |_, rows| rows.sum { |_, (_, differed)| differed } * 5 > rows.sum { |_, (compared, _)| compared } }.keys
      end

      # Under concurrent load a request has no twin, and only sizes can be compared.
      #
      #: (Run::Measurement) -> Array[Integer]
      def unlike_size(total)
        baseline = @result.totals.fetch(0)
        (baseline.tally.by_endpoint.keys | total.tally.by_endpoint.keys).select do |endpoint|
          counts = [baseline, total].map { |part| part.tally.by_endpoint[endpoint]&.count.to_i }
          sizes = [baseline, total].zip(counts).map { |part, count| part.tally.bytes[endpoint].fdiv([count.to_i, 1].max) }.sort
          counts.max.to_i >= 30 && (counts.min == 0 || sizes.fetch(1) - sizes.fetch(0) > [sizes.fetch(1) / 5, 64].max)
        end
      end
    end
  end
end
