# frozen_string_literal: true

module Paceline
  module Knobs
    # Options for the interpreter, added to RUBYOPT.
    class Rubyopt < Knob
      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.rubyopt.concat(value.split)
      end

      #: (Hash[String, untyped]) -> String?
      def mismatch(observed)
        missing = value.split - observed.fetch("env")["RUBYOPT"].to_s.split
        return "its RUBYOPT lacks #{missing.join(" ")}. Check that no other knob undoes it." if missing.any?

        wanted = value[/(?:\A| )--([yz]jit)(?: |\z)/, 1] || ("off" if value.match?(/--disable[-=]yjit/))
        "its JIT is #{observed["jit"]} all the same. Use the `jit` knob." if wanted && observed["jit"] != wanted
      end
    end
  end
end
