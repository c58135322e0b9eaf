# frozen_string_literal: true

module PacelineProbe
  module Audit
    # The same query with the same values, again and again, and dynamic finders
    # in a loop. The query cache saves the database's work, but not Ruby's.
    class RepeatedQuery < Check
      register "repeated_query"

      FEWEST_REPEATS = 3

      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        per_record = Loop.among(trace.steps).select { |found| found.records >= NPlusOne::FEWEST }
        finders = per_record.select { |found| found.first.from?(:dynamic_finder) }
        finders.map { |found| finder(found) } + repeats(trace.steps - per_record.flat_map(&:steps))
      end

      private

      #: (Loop) -> Check::hit
      def finder(found)
        message = "A dynamic finder is called #{found.steps.size} times in a loop: " \
          "#{found.first}. Fetch the records once, and look them up in a hash from `index_by`."
        hit(found.first.query.lines, found.first.query.fingerprint, message, found.gain_ms)
      end

      #: (Array[Step]) -> Array[Check::hit]
      def repeats(steps)
        by_line = needless(steps).group_by do |step|
          [step.query.fingerprint, step.query.lines.first]
        end
        by_line.values.select { |same| same.size >= FEWEST_REPEATS }.map do |same|
          query = same.fetch(0).query
          cached = same.count { |step| step.query.cached? }
          from_cache = ", #{cached} of them from the query cache" if cached > 0
          message = "A query is repeated #{same.size} times with the same values#{from_cache}: " \
            "#{same.first}. Keep its result, as with ||=."
          hit(query.lines, query.fingerprint, message, same.sum(0.0, &:ms))
        end
      end

      # The reads that their line has made before. After a write, or a statement such
      # as SET or USE that may choose another tenant, the answer can differ.
      #
      #: (Array[Step]) -> Array[Step]
      def needless(steps)
        stretches = steps.slice_before { |step| %w[write other].include?(step.query.kind) }
        stretches.flat_map do |stretch|
          reads = stretch.select(&:own_read?).group_by do |step|
            [step.query.identity, step.query.database, step.query.lines.first]
          end
          reads.values.flat_map { |same| same.drop(1) }
        end
      end
    end
  end
end
