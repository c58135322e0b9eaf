# frozen_string_literal: true

module PacelineProbe
  module Audit
    # Thousands of records in memory at once.
    class UnbatchedLoad < Check
      register "unbatched_load"

      # What `find_each` holds at a time.
      BATCH = 1000

      # About what a record weighs without its text, and what each column adds.
      RECORD_BYTES = 450
      COLUMN_BYTES = 60

      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        large = Records.of(trace).select { |records| records.all.size > BATCH }
        large.select { |records| records.step.own_read? }.map do |records|
          (!trace.writes? && values_only?(records)) ? pluck(records) : batches(records)
        end
      end

      private

      #: (Records) -> bool
      def values_only?(records)
        model = records.model
        names = model.reflect_on_all_associations.map(&:name)
        records.read.size <= model.column_names.size / 2 &&
          records.all.none? { |record| names.any? { |name| record.association_cached?(name) } }
      end

      #: (Records) -> Check::hit
      def pluck(records)
        read = records.read
        fetched = read.empty? ? records.model.column_names.first(1) : read
        rows_ms = records.fetching_ms(fetched)&.last
        symbols = read.map { |name| ":#{name}" }
        advice = "and only #{read.join(", ")} is read. Use pluck(#{symbols.join(", ")})."
        advice = "and no column is read. Use count or exists?." if read.empty?
        # No record would be built. That gain stands, even if the timing on the copy had a stall.
        spent_ms = records.step.ms - Audit.round_trip_ms
        gain = [rows_ms ? spent_ms - rows_ms : 0.0, records.step.call.building_ms].max
        mb = megabytes(records, records.model.column_names - read)
        found(records, advice, gain).merge("mb" => mb)
      end

      # Batches gain memory, and no time.
      #
      #: (Records) -> Check::hit
      def batches(records)
        mb = megabytes(records, records.model.column_names) * (1 - BATCH.fdiv(records.all.size))
        advice = "and all are held until the last is done. Use find_each, or show a page of them."
        found(records, advice, 0.0).merge("mb" => mb)
      end

      #: (Records, String, Float) -> Check::hit
      def found(records, advice, ms)
        name = records.model.name
        message = "#{records.all.size} #{name} records are loaded at once, #{advice}"
        hit(records.step.query.lines, name, message, ms)
      end

      #: (Records, Array[String]) -> Float
      def megabytes(records, columns)
        bare = records.all.size * (RECORD_BYTES + COLUMN_BYTES * columns.size)
        columns.sum(bare.to_f) { |column| records.bytes(column) } / 1_048_576.0
      end
    end
  end
end
