# frozen_string_literal: true

module Paceline
  module Growth
    # Variants that differ only in the size of their data, the smallest first.
    class Series
      # A variant's place in the plan, its name, and the factor of its `rows` knob.
      Size = Struct.new(
        :variant, #: Integer
        :name, #: String
        :factor #: Integer
      )

      attr_reader :sizes #: Array[Size]

      # A variant that does not set a knob has the size that the table would have without it.
      #
      #: (Array[Run::StoredPlan::Variant]) -> Array[Series]
      def self.among(variants)
        knobs = variants.flat_map { |variant| variant.rows.keys }.uniq
        knobs.flat_map do |knob|
          sizes = variants.each_with_index.map do |variant, index|
            Size.new(index, variant.name, variant.rows[knob] || variant.rows["rows"] || 1)
          end
          alike = sizes.group_by { |size| variants.fetch(size.variant).knobs.except(knob) }
          alike.values.map { |own| new(own) }.select { |series| series.sizes.size > 1 }
        end
      end

      #: (Array[Size]) -> void
      def initialize(sizes)
        @sizes = sizes.uniq(&:factor).sort_by(&:factor)
      end

      #: () -> Size
      def smallest = sizes.fetch(0)

      #: () -> Size
      def largest = sizes.fetch(-1)

      # Two sizes cannot tell a line from a curve.
      #
      #: () -> bool
      def shaped? = sizes.size > 2
    end
  end
end
