# frozen_string_literal: true

module Paceline
  module Knobs
    # An environment variable. An empty value unsets it.
    class Env < Knob
      GC_VARIABLE = /\ARUBY_(GC_(?!LIBRARY)|HEAP_|FREE_MIN)/

      # Bundler and the probe add to these, so they are not found as they were set.
      EXTENDED = %w[RUBYOPT RUBYLIB PATH MANPATH].freeze #: Array[String]

      #: () -> bool
      def self.family? = true

      #: () -> Integer
      def stage = 2

      #: (Sandbox::Launch) -> void
      def apply(launch)
        value.empty? ? launch.env.delete(variable) : launch.env[variable] = value
        launch.rubyopt.replace(value.split) if variable == "RUBYOPT"
      end

      # Ruby drops a GC variable that it does not know or like in silence, except
      # under -w, where it names each one that it reads.
      #
      #: (Sandbox::Launch) -> String?
      def objection(launch)
        return unless variable.match?(GC_VARIABLE) && !value.empty?

        said = launch.ruby.warnings({variable => value}).lines.grep(/\b#{variable}\b/).first&.strip
        return if said&.match?(/\A#{variable}=\S+ \(default value: [^)]*\)\z/)

        "#{launch.ruby} ignores it#{": #{said.sub(/.*warning: /, "").delete_suffix(".")}" if said}. " \
          "Check the name for this Ruby, and write the value in plain digits."
      end

      #: (Hash[String, untyped]) -> String?
      def mismatch(observed)
        found = observed.fetch("env")[variable].to_s
        unless EXTENDED.include?(variable) ? found.include?(value) : found == value
          return "the variable has another value there. Look for what sets it, such as a .env file."
        end

        side_effect(observed)
      end

      #: (Secrets) -> String
      def masked(secrets) = secrets.variable(variable, value)

      private

      #: () -> String
      def variable = name.delete_prefix("env.")

      #: (String, String) -> String
      def read(value, base)
        unless variable.match?(/\A[A-Za-z_]\w*\z/)
          raise InputError, "`#{name}` names no variable. Write it like env.MALLOC_ARENA_MAX."
        end
        if variable.end_with?("DATABASE_URL")
          raise InputError, "every variant runs on a copy of the same data, so #{variable} would have no effect. " \
            "Name the data with `database:` in paceline.yml."
        end

        value
      end

      # Variables that are set as asked, and still do not do what their name says.
      #
      #: (Hash[String, untyped]) -> String?
      def side_effect(observed)
        case variable
        when "RUBY_YJIT_ENABLE"
          if value.match?(/\A(1|true|yes)\z/) != (observed["jit"] == "yjit")
            "its JIT is #{observed["jit"]} all the same. Use the `jit` knob."
          end
        when "LD_PRELOAD"
          missing = value.split(/[ :]/).find do |path|
            stem = File.basename(File.exist?(path) ? File.realpath(path) : path)
            observed["libraries"]&.none? { |loaded| File.basename(loaded).start_with?(stem) }
          end
          "#{missing} did not load. Check the path." if missing
        end
      end
    end
  end
end
