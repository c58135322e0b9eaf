# frozen_string_literal: true

module Paceline
  module Run
    # Every request of one variant in one round, in records of 24 bytes.
    # docs/run-folder.md gives the layout.
    class RequestLog
      LAYOUT = "Q<eeL<S<S<"
      SIZE = 24
      BATCH = 4096

      # @rbs @file: File
      # @rbs @origin: Float

      # Start times are seconds since the round began. A record that was cut off is left out.
      #
      #: (String) { (Sample) -> void } -> void
      def self.each(path)
        File.open(path, "rb") do |file|
          while (bytes = file.read(SIZE * BATCH))
            (bytes.bytesize / SIZE).times { |index| yield decode(bytes.unpack(LAYOUT, offset: index * SIZE)) }
          end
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
      private_class_method :decode

      #: (String, Float) -> void
      def initialize(path, origin)
        @file = File.open(path, "wb")
        @origin = origin
      end

      #: (Sample) -> void
      def <<(sample)
        bits = sample.status | Sample::PHASES.index(sample.phase).to_i << 10 |
          Sample::FAILURES.index(sample.failure).to_i << 12 | (sample.redirected ? 1 << 15 : 0)
        start = ((sample.start - @origin) * 1e6).round
        @file.write([start, sample.seconds * 1e3, sample.wait * 1e3, sample.bytes, sample.endpoint, bits].pack(LAYOUT))
      end

      #: () -> void
      def close = @file.close
    end
  end
end
