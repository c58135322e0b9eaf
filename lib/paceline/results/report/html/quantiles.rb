# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Reads many percentiles from one distribution, and sorts it only once.
      class Quantiles
        # @rbs @times: Load::Distribution
        # @rbs @below: Array[[Integer, Integer]]

        #: (Load::Distribution) -> void
        def initialize(times)
          @times = times
          seen = 0
          @below = times.buckets.sort_by(&:first).map { |bucket, count| [bucket, seen += count] }
        end

        #: (Array[Float]) -> Array[Float?]
        def at(shares)
          shares.map do |share|
            rank = (@times.count * share).round(6).ceil
            found = @below.bsearch { |_, seen| seen >= rank }
            [Math.exp(found.first / Load::Distribution::BUCKETS_PER_E), @times.max].min if found
          end
        end
      end
    end
  end
end
