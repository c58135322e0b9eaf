# frozen_string_literal: true

module Paceline
  module Plan
    # The subject with one value for each knob.
    class Variant
      attr_reader :name #: String
      attr_reader :knobs #: Array[Knobs::Knob]

      #: (String, Array[Knobs::Knob]) -> void
      def initialize(name, knobs)
        @name = name
        @knobs = knobs.freeze
        freeze
      end

      #: () -> Hash[String, untyped]
      def to_h = {"name" => name, "knobs" => knobs.to_h { |knob| [knob.name, knob.shown_value] }}
    end
  end
end
