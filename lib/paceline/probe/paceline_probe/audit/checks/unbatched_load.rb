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
        Records.of(trace).select { |records| records.all.size > BATCH && records.step.own_read? }.map do |records|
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
        rows_ms = records.fetching_ms(read.empty? ? records.model.column_names.first(1) : read)&.last
        advice = "and only #{read.join(", ")} is read. Use pluck(#{read.map { |name| ":#{name}" }.join(", ")})."
        advice = "and no column is read. Use count or exists?." if read.empty?
        # A stall in the one trial must not hide that no record would be built.
        gain = [rows_ms ? records.step.ms - rows_ms : 0.0, records.step.call.building_ms].max
        found(records, advice, gain).merge("mb" => megabytes(records, records.model.column_names - read))
      end

      # Batches gain memory, and no time.
      #
      #: (Records) -> Check::hit
      def batches(records)
        mb = megabytes(records, records.model.column_names) * (1 - BATCH.fdiv(records.all.size))
        found(records, "and all are held until the last is done. Use find_each, or show a page of them.", 0.0).merge("mb" => mb)
      end

      #: (Records, String, Float) -> Check::hit
      def found(records, advice, ms)
        name = records.model.name
        hit(records.step.query.lines, name, "#{records.all.size} #{name} records are loaded at once, #{advice}", ms)
      end

      #: (Records, Array[String]) -> Float
      def megabytes(records, columns)
        bare = records.all.size * (RECORD_BYTES + COLUMN_BYTES * columns.size)
        columns.sum(bare.to_f) { |column| records.bytes(column) } / 1_048_576.0
      end
    end
  end
end
