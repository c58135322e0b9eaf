# frozen_string_literal: true

module Paceline
  module Knobs
    # An environment variable. An empty value unsets it.
    class Env < Knob
      GC_VARIABLE = /\ARUBY_(GC_(?!LIBRARY)|HEAP_|FREE_MIN)/

      # Bundler and the probe add to these, so a worker sees a longer value.
      EXTENDED = %w[RUBYOPT RUBYLIB PATH MANPATH].freeze #: Array[String]

      #: () -> bool
      def self.for_commands? = true

      #: () -> bool
      def self.family? = true

      #: () -> Integer
      def stage = 2

      #: (Sandbox::Launch) -> void
      def apply(launch)
        value.empty? ? launch.env.delete(variable) : launch.env[variable] = value
        launch.rubyopt.replace(value.split) if variable == "RUBYOPT"
      end

      # Ruby silently ignores a GC variable with an unknown name or a bad value. With -w it prints
      # each one that it reads.
      #
      #: (Sandbox::Launch) -> String?
      def objection(launch)
        return unless variable.match?(GC_VARIABLE) && !value.empty?

        warning = launch.ruby.warnings({variable => value}).lines.grep(/\b#{variable}\b/).first
        warning = warning&.strip
        return if warning&.match?(/\A#{variable}=\S+ \(default value: [^)]*\)\z/)

        reason = ": #{warning.sub(/.*warning: /, "").delete_suffix(".")}" if warning
        "#{launch.ruby} ignores it#{reason}. " \
          "Check the name for this Ruby, and write the value in plain digits."
      end

      #: (Knob::facts) -> String?
      def mismatch(observed)
        found = observed.fetch("env")[variable].to_s
        as_set = EXTENDED.include?(variable) ? found.include?(value) : found == value
        return side_effect(observed) if as_set

        "the variable has another value there. Look for what sets it, such as a .env file."
      end

      #: (Secrets) -> String
      def masked(secrets) = secrets.variable(variable, value)

      private

      #: () -> String
      def variable = name.delete_prefix("env.")

      #: (String, String) -> String
      def read(value, base)
        unless variable.match?(/\A[A-Za-z_]\w*\z/)
          raise InputError.new("`#{name}` names no variable.", code: :bad_value,
            remedy: "Write it like env.MALLOC_ARENA_MAX.")
        end
        if variable.end_with?("DATABASE_URL")
          raise InputError.new("every variant runs on a copy of the same data, " \
            "so #{variable} would have no effect.", code: :bad_value,
            remedy: "Name the data with `database:` in paceline.yml.")
        end

        value
      end

      # Checks the variables that can have the right value and still have no effect.
      #
      #: (Knob::facts) -> String?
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
