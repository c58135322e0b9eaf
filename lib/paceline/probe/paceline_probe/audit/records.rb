# frozen_string_literal: true

module PacelineProbe
  module Audit
    # The records that one query loaded, after the request is done with them.
    class Records
      EVERY_COLUMN = /\ASELECT ((?:"[^"]+"|`[^`]+`|\w+)\.)\* FROM /
      SAMPLE = 50

      # By statement and columns: the ms per record with all columns, and with only those.
      TRIED = {} #: Hash[Array[untyped], Array[Float]?]

      attr_reader :step #: Step
      attr_reader :all #: Array[untyped]

      # @rbs @read: Array[String]?

      #: (Trace) -> Array[Records]
      def self.of(trace)
        last_of_each_call = trace.steps.reverse.uniq(&:call)
        last_of_each_call.select { |step| step.call.records.any? }.map { |step| new(step) }
      end

      #: (Step) -> void
      def initialize(step)
        @step = step
        @all = step.call.records
      end

      #: () -> untyped
      def model
        all.fetch(0).class.base_class
      end

      # The columns that the app read in any of them.
      #
      #: () -> Array[String]
      def read
        @read ||= all.flat_map(&:accessed_fields).uniq & model.column_names
      end

      # Whether the statement took every column of one table, and so could take fewer.
      #
      #: () -> bool
      def every_column?
        step.query.fingerprint.match?(EVERY_COLUMN)
      end

      # The bytes of text in a column over all of them, from a sample.
      #
      #: (String) -> Float
      def bytes(column)
        sample = all.each_slice([all.size / SAMPLE, 1].max).map(&:first)
        values = sample.map { |record| record.read_attribute_before_type_cast(column) }
        values.grep(String).sum(0.0, &:bytesize) * all.size / sample.size
      end

      # The ms that fetching the rows takes on the copy: with all columns, and with only these.
      #
      #: (Array[String]) -> Array[Float]?
      def fetching_ms(columns)
        key = [step.query.fingerprint, columns]
        TRIED.fetch(key) { TRIED[key] = try(columns) }&.map { |ms| ms * all.size }
      end

      private

      #: (Array[String]) -> Array[Float]?
      def try(columns)
        DatabaseCopy.on(step.query) do |copy|
          wide = copy.statement.text
          table = wide[EVERY_COLUMN, 1]
          next unless table

          names = columns.map { |column| "#{table}#{copy.connection.quote_column_name(column)}" }
          narrow = wide.sub(EVERY_COLUMN) { "SELECT #{names.join(", ")} FROM " }
          copy.median_ms([wide, narrow]).map { |ms| ms / all.size }
        end
      end
    end
  end
end
