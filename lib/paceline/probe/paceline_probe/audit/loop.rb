# frozen_string_literal: true

module PacelineProbe
  module Audit
    # The reads of one shape that came down the same lines of the app to one
    # database. It needs no hooks, so an app's own tests use it too.
    class Loop
      attr_reader :steps #: Array[Step]

      #: (Array[Step]) -> Array[Loop]
      def self.among(steps)
        reads = steps.select(&:own_read?)
        groups = reads.group_by do |step|
          [step.query.fingerprint, step.query.lines, step.query.database]
        end
        batches = steps.select { |step| step.from?(:batches) }
        groups.values.reject { |same| once_per_batch?(same, batches) }.map { |same| new(same) }
      end

      # A query that runs once per batch of `in_batches` or `find_in_batches` is not reported.
      #
      #: (Array[Step], Array[Step]) -> bool
      def self.once_per_batch?(same, batches)
        lines = same.fetch(0).query.lines
        around = batches.select { |batch| lines.last(batch.query.lines.size) == batch.query.lines }
        return false if around.size < same.size

        starts = around.map { |batch| batch.query.noticed_at }
        numbers = same.map { |step| starts.bsearch_index { |start| start > step.query.noticed_at } }
        numbers.uniq.size == same.size
      end

      #: (Array[Step]) -> void
      def initialize(steps)
        @steps = steps
      end

      #: () -> Step
      def first
        steps.fetch(0)
      end

      # The records that it asked for. The query cache hides owners that have the same target.
      #
      #: () -> Integer
      def records
        asked = steps.map do |step|
          step.call.whole ? step.call.association.owner.id : step.query.identity
        end
        asked.uniq.size
      end

      # As in Post#comments.
      #
      #: () -> String?
      def association
        found = first.call.association
        "#{found.reflection.active_record.name}##{found.reflection.name}" if found
      end

      # What one query for all records would gain. That costs about two of the
      # loop's, and the rows still have to be fetched and built.
      #
      #: () -> Float
      def gain_ms
        uncached = steps.reject { |step| step.query.cached? }
        building_ms = uncached.sum(0.0) { |step| step.call.building_ms }
        steps.sum(0.0, &:ms) * (1 - 2.0 / steps.size) - 2 * building_ms
      end

      # What is wrong, and the remedy.
      #
      #: () -> String
      def advice
        name = first.call.association&.reflection&.name
        if first.from?(:solid_cache)
          cache_advice
        elsif first.call.whole
          "#{association} is loaded for each of #{records} records. " \
            "Add preload(:#{name}) where they are fetched."
        elsif name && first.query.fingerprint.start_with?("SELECT COUNT(")
          "#{association} is counted for each of #{records} records. #{counting_remedy}"
        elsif name
          "#{association} is queried for each of #{records} records: #{first}. " \
            "#{querying_remedy(name)}"
        else
          "One query runs for each of #{records} values: #{first}. " \
            "Fetch them all at once, before the loop."
        end
      end

      private

      #: () -> String
      def cache_advice
        if first.from?(:cache_block)
          "A `cache` block reads the cache for each of #{records} keys. " \
            "Render its partial with `collection:` and `cached: true`, " \
            "which reads them all at once."
        else
          "The cache is read for each of #{records} keys. " \
            "Read them all at once, with `fetch_multi` or `read_multi`."
        end
      end

      #: () -> String
      def counting_remedy
        if first.call.association.loaded?
          return "Its records are loaded too, so count those: `size` makes no query."
        end

        "Use a counter cache and `size`, or one grouped count."
      end

      # A preload alone does not help `sum(:column)` or `exists?`. They always run a query.
      #
      #: (Symbol) -> String
      def querying_remedy(name)
        case first.query.fingerprint
        when /\ASELECT (?:SUM|AVG|MIN|MAX)\(/i
          "Calculate it for all records at once, with `group`."
        when /\ASELECT \? AS one /i
          "Pluck the ids of those that have any, " \
            "or add preload(:#{name}) and ask `any?`, not `exists?`."
        else
          "Add preload(:#{name}) and pick in Ruby, or preload an association that has this scope."
        end
      end
    end
  end
end
