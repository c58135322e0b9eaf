# frozen_string_literal: true

module Paceline
  module Knobs
    # Which just-in-time compiler runs, if any.
    class Jit < Knob
      SWITCHES = %w[RUBY_YJIT_ENABLE RUBY_ZJIT_ENABLE RUBY_RJIT_ENABLE].freeze #: Array[String]
      FLAG = /\A--(enable[-=])?[yzrm]?jit\z/

      # Rails turns YJIT on whatever Ruby's flags say, so the probe disarms that
      # call. Where Ruby can, YJIT starts after the boot, as it does under Rails;
      # the flag would also compile code that only the boot runs.
      #
      #: (Sandbox::Launch) -> void
      def apply(launch)
        SWITCHES.each { |switch| launch.env.delete(switch) }
        launch.rubyopt.reject! { |flag| flag.match?(FLAG) }
        launch.rubyopt.reject! { |flag| flag.match?(/\A--[yzrm]jit-/) && !flag.start_with?("--#{value}-") }
        launch.probe["jit"] = value
        started_by_probe = value == "yjit" && launch.ruby.at_least?("3.3")
        launch.rubyopt << "--#{value}" unless value == "off" || started_by_probe
      end

      # Among several Rubies, one without this JIT is left out.
      #
      #: (Sandbox::Launch) -> String?
      def conflict(launch) = (objection(launch) if launch.ruby_chosen?)

      #: (Sandbox::Launch) -> String?
      def objection(launch)
        return if value == "off" || launch.ruby.jits.include?(value)

        "#{launch.ruby} was built without #{value.upcase}. Choose one that has it, with the `ruby` knob."
      end

      #: (Hash[String, untyped]) -> String?
      def mismatch(observed)
        "its JIT is #{observed["jit"]}. Look for what else switches it, in RUBYOPT or in the app." if observed["jit"] != value
      end

      private

      #: (String, String) -> String
      def read(value, base) = one_of(value, %w[off yjit zjit])
    end
  end
end
