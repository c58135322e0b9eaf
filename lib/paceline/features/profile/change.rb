# frozen_string_literal: true

module Paceline
  module Profile
    # How one amount for each request differs between the baseline and a variant.
    class Change
      attr_reader :before #: Float
      attr_reader :after #: Float

      # Half the width of the change's interval.
      attr_reader :radius #: Float

      # @rbs @least: Float

      # A change of up to `least` is too small to matter, even if it is certain.
      #
      #: (Float, Float, Float, Float) -> void
      def initialize(before, after, radius, least)
        @before = before
        @after = after
        @radius = radius
        @least = least
      end

      #: () -> Float
      def value = after - before

      #: () -> bool
      def beyond_noise? = value.abs > [radius, @least].max

      #: () -> Run::Record::json
      def to_h
        low, high = [value - radius, value + radius].map { |edge| edge.round(4) if edge.finite? }
        {"before_ms" => before.round(4), "after_ms" => after.round(4),
         "change_ms" => value.round(4), "low_ms" => low, "high_ms" => high}
      end
    end
  end
end
