# frozen_string_literal: true

module Paceline
  module Tune
    # The present settings with some changes.
    class Candidate
      PRESENT = "present"
      SEPARATOR = " + "

      attr_reader :changes #: Array[Change]

      # The names of the changes in a candidate's name.
      #
      #: (String) -> Array[String]
      def self.parts(name) = name.split(SEPARATOR) - [PRESENT]

      #: (?Array[Change]) -> void
      def initialize(changes = [])
        @changes = changes.sort_by(&:name)
      end

      #: () -> Array[String]
      def parts = changes.map(&:name)

      #: () -> String
      def name = present? ? PRESENT : parts.join(SEPARATOR)

      #: () -> bool
      def present? = changes.empty?

      #: (Change) -> Candidate
      def with(change)
        others = changes.reject { |own| own.dimension == change.dimension }
        Candidate.new([*others, change])
      end

      # The changes that only one of the two has.
      #
      #: (Candidate) -> Array[Change]
      def differences(other) = (changes | other.changes) - (changes & other.changes)

      # Whether it is the other with one more change.
      #
      #: (Candidate) -> bool
      def one_more_than?(other) = changes.size > other.changes.size && differences(other).one?

      # The same, without the changes that matter only with several users.
      #
      #: () -> Candidate
      def alone = Candidate.new(changes.reject(&:concurrent?))

      #: () -> Hash[String, String]
      def knobs = changes.map(&:knobs).reduce({}, :merge)

      # Ruby's options are added to those of `present`. Any other knob replaces the present value.
      #
      #: (Plan::Variant, ?String) -> Plan::Variant
      def variant(present, name = self.name)
        all = present.knobs.to_h { |knob| [knob.name, knob] }
        knobs.each do |knob, value|
          own = all.delete(knob)
          kept = own&.value if knob == "rubyopt"
          all[knob] = Knobs::Knob.build(knob, [kept, value].compact.join(" "))
        end
        Plan::Variant.new(name, all.values)
      end
    end
  end
end
