# frozen_string_literal: true

module Paceline
  module Tune
    # The present settings with some changes.
    class Candidate
      PRESENT = "present"
      JOINT = " + "

      attr_reader :changes #: Array[Change]

      # The names of the changes in a candidate's name.
      #
      #: (String) -> Array[String]
      def self.parts(name) = name.split(JOINT) - [PRESENT]

      #: (?Array[Change]) -> void
      def initialize(changes = [])
        @changes = changes.sort_by(&:name)
      end

      #: () -> Array[String]
      def parts = changes.map(&:name)

      #: () -> String
      def name = present? ? PRESENT : parts.join(JOINT)

      #: () -> bool
      def present? = changes.empty?

      #: (Change) -> Candidate
      def with(change) = Candidate.new([*changes.reject { |own| own.dimension == change.dimension }, change])

      # What is left of it when one user is served.
      #
      #: () -> Candidate
      def alone = Candidate.new(changes.reject(&:concurrent?))

      #: () -> Hash[String, String]
      def knobs = changes.map(&:knobs).reduce({}, :merge)

      # Interpreter options add to those of `present`, and any other knob replaces its namesake.
      #
      #: (Plan::Variant, ?String) -> Plan::Variant
      def variant(present, name = self.name)
        all = present.knobs.to_h { |knob| [knob.name, knob] }
        knobs.each do |knob, value|
          own = all.delete(knob)
          all[knob] = Knobs::Knob.build(knob, [(own&.value if knob == "rubyopt"), value].compact.join(" "))
        end
        Plan::Variant.new(name, all.values)
      end
    end
  end
end
