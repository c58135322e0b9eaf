# frozen_string_literal: true

module Paceline
  module Knobs
    # One setting that can be varied, with its value. A knob is one file in this folder, and the
    # file's name is the knob's name. It defines `apply` and `mismatch`, and usually `read`.
    # In this folder, `Dir` and `Gem` are knobs, so write `::Dir` and `::Gem` for Ruby's own.
    class Knob
      # What the probe reports from a running worker: see probe/paceline_probe/observation.rb.
      # @rbs! type facts = Hash[String, untyped]

      ON_OFF = %w[off on].freeze #: Array[String]
      SWITCH_WORDS = {
        "true" => "on", "yes" => "on", "false" => "off", "no" => "off"
      }.freeze #: Hash[String, String]

      attr_reader :name #: String
      attr_reader :value #: String

      # @rbs @number: Integer?

      class << self
        # Paths in the value are relative to `base`. `number` tells apart secret values that would
        # be shown with the same mask.
        #
        #: (String, String, ?base: String, ?number: Integer?) -> Knob
        def build(name, value, base: ::Dir.pwd, number: nil)
          family, dot, member = name.partition(".")
          kind(name).new("#{family.downcase}#{dot}#{member}", value.strip, base, number)
        end

        # The class of the knob with this name.
        #
        #: (String) -> singleton(Knob)
        def kind(name)
          pattern = name.downcase.sub(/\..*/m, ".NAME")
          kinds.fetch(pattern) do
            raise InputError.new("`#{name}` is no knob.", code: :bad_value,
              remedy: Spelling.hint(pattern, names))
          end
        end

        #: () -> Array[String]
        def names = kinds.keys

        #: () -> Array[String]
        def names_for_commands = kinds.select { |_, kind| kind.for_commands? }.keys

        # True if the knob's name goes on after a dot, as in env.NAME.
        #
        #: () -> bool
        def family? = false

        # How its name is written, where `name` is that of its file.
        #
        #: (String) -> Array[String]
        def patterns(name) = [family? ? "#{name}.NAME" : name]

        # True if the knob works on any command, and not only on an app.
        #
        #: () -> bool
        def for_commands? = false

        # The values that shell completion offers. A knob may take others too, such as a path.
        #
        #: () -> Array[String]
        def choices = []

        private

        #: () -> Hash[String, singleton(Knob)]
        def kinds
          constants = Knobs.constants.sort.select { |constant| Knobs.const_get(constant) < Knob }
          named = constants.flat_map do |constant|
            kind = Knobs.const_get(constant)
            name = constant.to_s.gsub(/(?<=[a-z\d])(?=[A-Z])/, "_").downcase
            kind.patterns(name).product([kind])
          end
          named.to_h
        end
      end

      #: (String, String, String, Integer?) -> void
      def initialize(name, value, base, number)
        @name = name
        @number = number
        @value = read(value, base).freeze
      end

      # Knobs are applied in the order of their stages: the folder (0), the ref and the Ruby (1),
      # variables (2), most knobs (3), and those that depend on other knobs (4).
      #
      #: () -> Integer
      def stage = 3

      # Changes how the variant is started.
      #
      #: (Sandbox::Launch) -> void
      def apply(launch) = raise(NotImplementedError)

      # Why the knob does not fit the variant's other knobs, or nil. Such a variant is left out.
      #
      #: (Sandbox::Launch) -> String?
      def conflict(launch) = nil

      # Why the knob cannot work on this machine, or nil. This stops the run before any boot.
      #
      #: (Sandbox::Launch) -> String?
      def objection(launch) = nil

      # Why the knob had no effect in a running worker, or nil. This stops the run.
      #
      #: (facts) -> String?
      def mismatch(observed) = raise(NotImplementedError)

      # A warning if the probe's counters show that the knob has not held since the boot, or nil.
      #
      #: (Hash[String, Integer?]) -> String?
      def drift(counters) = nil

      # The value with its secrets masked. `secrets` remembers them, to mask them in logs too.
      #
      #: (Secrets) -> String
      def masked(secrets) = value

      # The value for reports and run folders.
      #
      #: () -> String
      def shown_value
        shown = masked(Secrets.new({}))
        @number ? shown.gsub(Secrets::MASK, "[secret-#{@number}]") : shown
      end

      #: () -> String
      def to_s = "#{name}=#{shown_value}"

      private

      # Checks the value that the user typed, and returns its standard spelling.
      #
      #: (String, String) -> String
      def read(value, base) = value

      #: (String, Array[String]) -> String
      def one_of(value, valid)
        word = value.downcase
        return word if valid.include?(word)

        raise InputError.new("`#{value}` is no value for #{name}.", code: :bad_value,
          remedy: Spelling.hint(word, valid))
      end

      #: (String) -> String
      def on_or_off(value) = one_of(SWITCH_WORDS.fetch(value.downcase, value), ON_OFF)

      #: () -> bool
      def on? = value == "on"
    end
  end
end
