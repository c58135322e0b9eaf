# frozen_string_literal: true

module Paceline
  module Knobs
    # Options for the interpreter, added to RUBYOPT.
    class Rubyopt < Knob
      #: () -> bool
      def self.for_commands? = true

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.rubyopt.concat(value.split)
      end

      #: (Knob::facts) -> String?
      def mismatch(observed)
        missing = value.split - observed.fetch("env")["RUBYOPT"].to_s.split
        if missing.any?
          "its RUBYOPT lacks #{missing.join(" ")}. Check that no other knob undoes it."
        elsif wanted_jit && observed["jit"] != wanted_jit
          "its JIT is #{observed["jit"]} all the same. Use the `jit` knob."
        end
      end

      private

      #: () -> String?
      def wanted_jit
        value[/(?:\A| )--([yz]jit)(?: |\z)/, 1] || ("off" if value.match?(/--disable[-=]yjit/))
      end
    end
  end
end
