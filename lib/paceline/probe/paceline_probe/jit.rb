# frozen_string_literal: true

module PacelineProbe
  # Sets and reads the state of the just-in-time compilers.
  module Jit
    NAMES = %w[YJIT ZJIT RJIT MJIT].freeze #: Array[String]

    class << self
      #: () -> String
      def running
        (NAMES.find { |name| compiler(name)&.enabled? } || "off").downcase
      end

      # Bytes of machine code so far. It grows until the warm-up is over.
      #
      #: () -> Integer?
      def code_size
        case running
        when "yjit" then compiler("YJIT").runtime_stats&.[](:inline_code_size)
        when "zjit" then compiler("ZJIT").stats&.[](:code_region_bytes)
        end
      end

      # Called once the app is loaded.
      #
      #: () -> void
      def start
        needs_yjit = SETTINGS["jit"] == "yjit" && running == "off"
        compiler("YJIT").enable if needs_yjit && compiler("YJIT").respond_to?(:enable)
      end

      # No flag or variable stops an app, or Rails, from turning a JIT on.
      #
      #: () -> void
      def disarm_others
        (NAMES - [SETTINGS["jit"].upcase]).map { |name| compiler(name) }.compact.each do |other|
          other.singleton_class.prepend(Disarmed) if other.respond_to?(:enable)
        end
      end

      private

      #: (String) -> untyped
      def compiler(name)
        RubyVM.const_get(name) if defined?(RubyVM) && RubyVM.const_defined?(name, false)
      end
    end

    # Answers as Ruby does when a JIT cannot be turned on.
    module Disarmed
      #: (*untyped) -> bool
      def enable(*_options)
        false
      end
    end

    disarm_others if SETTINGS["jit"]
  end
end
