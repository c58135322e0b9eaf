# frozen_string_literal: true

module Paceline
  module Knobs
    # One setting that can be varied. A knob is a file in this folder, named after
    # it, that says how to set it and how to confirm that it took effect.
    class Knob
      attr_reader :name #: String
      attr_reader :value #: String

      # Tells it from the knobs whose values are masked alike. The first has no number.
      attr_writer :number #: Integer?

      class << self
        # Paths in the value are relative to `base`.
        #
        #: (String, String, ?base: String) -> Knob
        def build(name, value, base: ::Dir.pwd)
          family, dot, member = name.partition(".")
          kind(name).new("#{family.downcase}#{dot}#{member}", value.strip, base)
        end

        #: (String) -> singleton(Knob)
        def kind(name)
          shape = name.downcase.sub(/\..*/m, ".NAME")
          kinds.fetch(shape) { raise InputError, "`#{name}` is no knob. #{Spelling.hint(shape, kinds.keys)}" }
        end

        #: () -> Array[String]
        def names = kinds.keys

        # Whether the knob's name goes on after a dot, as in env.NAME.
        #
        #: () -> bool
        def family? = false

        private

        #: () -> Hash[String, singleton(Knob)]
        def kinds
          (Knobs.constants.sort - [:Knob]).to_h do |constant|
            kind = Knobs.const_get(constant)
            ["#{constant.downcase}#{".NAME" if kind.family?}", kind]
          end
        end
      end

      #: (String, String, String) -> void
      def initialize(name, value, base)
        @name = name
        @value = read(value, base)
      end

      # Knobs are set in stages: the folder, then the ref and the Ruby, then the
      # variables, and last those that build on all of that.
      #
      #: () -> Integer
      def stage = 3

      # Why it cannot go with the variant's other knobs. A matrix leaves such a variant out.
      #
      #: (Sandbox::Launch) -> String?
      def conflict(launch) = nil

      # Sets the knob.
      #
      #: (Sandbox::Launch) -> void
      def apply(launch) = raise(NotImplementedError)

      # Why the knob cannot work, if that shows before a boot.
      #
      #: (Sandbox::Launch) -> String?
      def objection(launch) = nil

      # Why the knob had no effect in a worker, if it had none.
      #
      #: (Hash[String, untyped]) -> String?
      def mismatch(observed) = raise(NotImplementedError)

      # Its value as it may be stored. The `secrets` learn what is left out.
      #
      #: (Secrets) -> String
      def masked(secrets) = value

      #: () -> String
      def shown_value
        shown = masked(Secrets.new({}))
        @number ? shown.gsub(Secrets::MASK, "[secret-#{@number}]") : shown
      end

      #: () -> String
      def to_s = "#{name}=#{shown_value}"

      private

      # Checks the value as typed, and gives its one spelling.
      #
      #: (String, String) -> String
      def read(value, base) = value

      #: (String, Array[String]) -> String
      def one_of(value, valid)
        return value.downcase if valid.include?(value.downcase)

        raise InputError, "`#{value}` is no value for #{name}. #{Spelling.hint(value.downcase, valid)}"
      end
    end
  end
end
