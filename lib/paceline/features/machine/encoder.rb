# frozen_string_literal: true

module Paceline
  module Machine
    # The main step of a JPEG encoder in plain Ruby: a cosine transform of 8 by 8 pixels, and
    # quantisation. It fits in the L1 cache, so only the core's speed counts.
    module Encoder
      COSINES = Array.new(64) do |at|
        scale = (at < 8) ? Math.sqrt(0.125) : 0.5
        Math.cos((2 * (at % 8) + 1) * (at / 8) * Math::PI / 16) * scale
      end.freeze #: Array[Float]
      STEP = 16

      class << self
        #: (Array[Float]) -> Array[Integer]
        def encode(pixels) = transform(transform(pixels)).map { |value| (value / STEP).round }

        private

        # Transforms each row into a column. Two calls transform both dimensions.
        #
        #: (Array[Float]) -> Array[Float]
        def transform(values)
          Array.new(64) do |at|
            wave = at & 56
            row = (at & 7) * 8
            (0..7).sum(0.0) { |column| values.fetch(row + column) * COSINES.fetch(wave + column) }
          end
        end
      end
    end
  end
end
