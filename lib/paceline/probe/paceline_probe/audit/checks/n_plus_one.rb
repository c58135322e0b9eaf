# frozen_string_literal: true

module PacelineProbe
  module Audit
    # A query that is repeated for each record.
    class NPlusOne < Check
      register "n_plus_one"

      FEWEST = 3

      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        Loop.among(trace.steps).select { |found| found.records >= FEWEST && !found.first.from?(:dynamic_finder) }.map do |found|
          hit(found.first.query.lines, found.association || found.first.query.fingerprint, found.advice, found.gain_ms)
        end
      end
    end
  end
end
