# frozen_string_literal: true

module Paceline
  module Load
    # Every request of one variant in one round, in records of 24 bytes.
    # docs/runs.md gives the layout.
    class RequestLog
      LAYOUT = "Q<eeL<S<S<"
      SIZE = 24
      BATCH = 1024
      FIELDS = 6
      PHASE_BITS = Sample::PHASES.each_with_index.to_h do |phase, index|
        [phase, index << 10]
      end.freeze #: Hash[Symbol, Integer]

      # Each picks one column out of a record. The last is the endpoint with the status bits.
      TIME_COLUMN = "x8ex12"
      WAIT_COLUMN = "x12ex8"
      BYTES_COLUMN = "x16Vx4"
      KIND_COLUMN = "x20V"

      # @rbs @file: File
      # @rbs @origin: Float
      # @rbs @fields: Array[Integer | Float]

      # Start times are seconds since the round began. A record that was cut off is left out.
      #
      #: (String) { (Sample) -> void } -> void
      def self.each(path)
        each_batch(path) do |batch, count|
          count.times { |index| yield decode(batch, index) }
        end
      end

      # Faster than `each` for a long log. It groups requests with the same endpoint, phase and
      # outcome. For each group it yields one sample, the times and the waits of all in
      # milliseconds, and the sum of their bytes.
      #
      #: (String) { (Sample, Array[Float], Array[Float], Integer) -> void } -> void
      def self.each_group(path)
        each_batch(path) do |batch, count|
          times = column(batch, TIME_COLUMN)
          waits = column(batch, WAIT_COLUMN)
          sizes = column(batch, BYTES_COLUMN)
          kinds = column(batch, KIND_COLUMN)
          next yield decode(batch, 0), times, waits, sizes.sum if kinds.min == kinds.max

          count.times.group_by { |index| kinds[index] }.each_value do |rows|
            sample = decode(batch, rows.fetch(0))
            yield sample, times.values_at(*rows), waits.values_at(*rows), sizes.values_at(*rows).sum
          end
        end
      end

      #: (String) { (String, Integer) -> void } -> void
      def self.each_batch(path)
        File.open(path, "rb") do |file|
          batch = "".b
          while file.read(SIZE * BATCH, batch) && batch.bytesize >= SIZE
            yield batch, batch.bytesize / SIZE
          end
        end
      end

      #: (String, String) -> Array[untyped]
      def self.column(batch, layout) = batch.unpack(layout * (batch.bytesize / SIZE))

      #: (String, Integer) -> Sample
      def self.decode(batch, index)
        fields = batch.unpack(LAYOUT, offset: index * SIZE) #: Array[untyped]
        start, milliseconds, wait, bytes, endpoint, bits = fields
        phase = Sample::PHASES.fetch(bits >> 10 & 3)
        sample = Sample.new(endpoint, phase, start / 1e6, milliseconds / 1e3)
        sample.wait = wait / 1e3
        sample.bytes = bytes
        sample.status = bits & 1023
        sample.failure = Sample::FAILURES[bits >> 12 & 7]
        sample.redirected = bits[15] == 1
        sample
      end
      private_class_method :each_batch, :column, :decode

      # Several processes may share it, as each appends only whole batches.
      #
      #: (String, Float) -> void
      def initialize(path, origin)
        @file = File.open(path, File::WRONLY | File::CREAT | File::TRUNC | File::APPEND).binmode
        @file.sync = true
        @origin = origin
        @fields = []
      end

      #: (Sample) -> void
      def <<(sample)
        bits = sample.status | PHASE_BITS[sample.phase]
        bits |= Sample::FAILURES.index(sample.failure).to_i << 12 if sample.failure
        bits |= 1 << 15 if sample.redirected
        start = ((sample.start - @origin) * 1e6 + 0.5).to_i
        milliseconds = sample.seconds * 1e3
        @fields.push(start, milliseconds, sample.wait * 1e3, sample.bytes, sample.endpoint, bits)
        flush if @fields.size == BATCH * FIELDS
      end

      #: () -> void
      def flush
        @file.write(@fields.pack(LAYOUT * (@fields.size / FIELDS))) unless @fields.empty?
      ensure
        @fields.clear
      end

      #: () -> void
      def close
        flush
      ensure
        @file.close
      end
    end
  end
end
