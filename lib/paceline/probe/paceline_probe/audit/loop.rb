# frozen_string_literal: true

module PacelineProbe
  module Audit
    # The reads of one shape that came down the same lines of the app. It needs
    # no hooks, so an app's own tests use it too.
    class Loop
      attr_reader :steps #: Array[Step]

      #: (Array[Step]) -> Array[Loop]
      def self.among(steps)
        steps.select(&:own_read?).group_by { |step| [step.query.fingerprint, step.query.lines] }.values.map { |same| new(same) }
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
        steps.map { |step| step.call.whole ? step.call.association.owner.id : step.query.identity }.uniq.size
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
        fresh = steps.reject { |step| step.query.cached? }.sum(0.0) { |step| step.call.building_ms }
        steps.sum(0.0, &:ms) * (1 - 2.0 / steps.size) - 2 * fresh
      end

      # What is wrong, and the remedy.
      #
      #: () -> String
      def advice
        name = first.call.association&.reflection&.name
        if first.call.whole
          "#{association} is loaded for each of #{records} records. Add preload(:#{name}) where they are fetched."
        elsif name && first.query.fingerprint.start_with?("SELECT COUNT(")
          "#{association} is counted for each of #{records} records. Use a counter cache and `size`, or one grouped count."
        elsif name
          "#{association} is queried for each of #{records} records: #{first}. " \
            "Add preload(:#{name}) and pick in Ruby, or preload an association that has this scope."
        else
          "One query runs for each of #{records} values: #{first}. Fetch them all at once, before the loop."
        end
      end
    end
  end
end
