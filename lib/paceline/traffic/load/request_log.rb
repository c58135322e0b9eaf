# frozen_string_literal: true

module Paceline
  module Load
    # Every request of one variant in one round, in records of 24 bytes.
    # docs/run-folder.md gives the layout.
    class RequestLog
      LAYOUT = "Q<eeL<S<S<"
      SIZE = 24
      BATCH = 1024
      FIELDS = 6
      PHASE_BITS = Sample::PHASES.each_with_index.to_h { |phase, index| [phase, index << 10] }.freeze #: Hash[Symbol, Integer]

      # @rbs @file: File
      # @rbs @origin: Float
      # @rbs @fields: Array[Integer | Float]

      # Start times are seconds since the round began. A record that was cut off is left out.
      #
      #: (String) { (Sample) -> void } -> void
      def self.each(path)
        each_batch(path) { |bytes, count| count.times { |index| yield decode(bytes.unpack(LAYOUT, offset: index * SIZE)) } }
      end

      # The quick way through a long log. It yields requests that are alike in
      # endpoint, phase and outcome: one of them, the times and the waits of all in
      # milliseconds, and their bytes.
      #
      #: (String) { (Sample, Array[Float], Array[Float], Integer) -> void } -> void
      def self.each_group(path)
        each_batch(path) do |bytes, count|
          times, waits, sizes, kinds = %w[x8ex12 x12ex8 x16Vx4 x20V].map { |field| bytes.unpack(field * count) } #: Array[untyped]
          next yield decode(bytes.unpack(LAYOUT)), times, waits, sizes.sum if kinds.min == kinds.max

          count.times.group_by { |index| kinds[index] }.each_value do |same|
            sample = decode(bytes.unpack(LAYOUT, offset: same.fetch(0) * SIZE))
            yield sample, times.values_at(*same), waits.values_at(*same), sizes.values_at(*same).sum
          end
        end
      end

      #: (String) { (String, Integer) -> void } -> void
      def self.each_batch(path)
        File.open(path, "rb") do |file|
          bytes = "".b
          yield bytes, bytes.bytesize / SIZE while file.read(SIZE * BATCH, bytes) && bytes.bytesize >= SIZE
        end
      end

      #: (Array[untyped]) -> Sample
      def self.decode(fields)
        start, milliseconds, wait, bytes, endpoint, bits = fields
        sample = Sample.new(endpoint, Sample::PHASES.fetch(bits >> 10 & 3), start / 1e6, milliseconds / 1e3)
        sample.wait = wait / 1e3
        sample.bytes = bytes
        sample.status = bits & 1023
        sample.failure = Sample::FAILURES[bits >> 12 & 7]
        sample.redirected = bits[15] == 1
        sample
      end
      private_class_method :decode, :each_batch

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
        @fields.push(start, sample.seconds * 1e3, sample.wait * 1e3, sample.bytes, sample.endpoint, bits)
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
