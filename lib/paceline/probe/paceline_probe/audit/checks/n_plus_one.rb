# frozen_string_literal: true

module PacelineProbe
  module Audit
    # A query that is repeated for each record.
    class NPlusOne < Check
      register "n_plus_one"

      FEWEST = 3

      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        loops = Loop.among(trace.steps).select { |found| found.records >= FEWEST }
        loops.reject { |found| found.first.from?(:dynamic_finder) }.map do |found|
          query = found.first.query
          hit(query.lines, found.association || query.fingerprint, found.advice, found.gain_ms)
        end
      end
    end
  end
end
