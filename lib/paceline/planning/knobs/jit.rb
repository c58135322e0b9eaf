# frozen_string_literal: true

module Paceline
  module Knobs
    # Which just-in-time compiler runs, if any.
    class Jit < Knob
      SWITCHES = %w[RUBY_YJIT_ENABLE RUBY_ZJIT_ENABLE RUBY_RJIT_ENABLE].freeze #: Array[String]
      FLAG = /\A--(enable[-=])?[yzrm]?jit\z/

      #: () -> Array[String]
      def self.choices = %w[off yjit zjit]

      #: () -> bool
      def self.for_commands? = true

      # Rails turns YJIT on whatever Ruby's flags say, so the probe disables that call. From Ruby
      # 3.3 the probe starts YJIT after the boot, as Rails does. The flag would also compile code
      # that only the boot runs.
      #
      #: (Sandbox::Launch) -> void
      def apply(launch)
        SWITCHES.each { |switch| launch.env.delete(switch) }
        launch.rubyopt.reject! { |flag| flag.match?(FLAG) || for_other_jit?(flag) }
        launch.probe["jit"] = value
        started_by_probe = value == "yjit" && launch.ruby.at_least?("3.3")
        launch.rubyopt << "--#{value}" unless value == "off" || started_by_probe
      end

      # When the `ruby` knob is varied too, a Ruby without this JIT is left out.
      #
      #: (Sandbox::Launch) -> String?
      def conflict(launch) = (objection(launch) if launch.ruby_chosen?)

      #: (Sandbox::Launch) -> String?
      def objection(launch)
        return if value == "off" || launch.ruby.jits.include?(value)

        "#{launch.ruby} was built without #{value.upcase}. " \
          "Choose one that has it, with the `ruby` knob."
      end

      #: (Knob::facts) -> String?
      def mismatch(observed)
        return if observed["jit"] == value

        "its JIT is #{observed["jit"]}. Look for what else switches it, in RUBYOPT or in the app."
      end

      private

      #: (String) -> bool
      def for_other_jit?(flag) = flag.match?(/\A--[yzrm]jit-/) && !flag.start_with?("--#{value}-")

      #: (String, String) -> String
      def read(value, base) = one_of(value, Jit.choices)
    end
  end
end
