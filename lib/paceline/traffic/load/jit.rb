# frozen_string_literal: true

require "rbconfig"

module Paceline
  module Load
    # Turns YJIT on for the generator, where this Ruby has it.
    module Jit
      # Ruby 3.1 fills all the memory that it is given for machine code. The threshold keeps
      # it from compiling code that runs only at start-up.
      FLAGS = %w[--yjit --yjit-exec-mem-size=16 --yjit-call-threshold=200].freeze #: Array[String]
      PROGRAM = File.expand_path("../../../../exe/paceline", __dir__.to_s)

      # Before Ruby 3.3 this needs a `restart` of the command, so call it before any other work.
      #
      #: (restart: bool) -> void
      def self.enable(restart:)
        return unless RubyVM.const_defined?(:YJIT)

        yjit = RubyVM.const_get(:YJIT)
        return yjit.enable if yjit.respond_to?(:enable)
        return if yjit.enabled? || !restart || !can_restart?

        # The load path has every gem already, so Bundler need not run again.
        env = {"PACELINE_RESTARTED" => "1", "RUBYOPT" => nil, "BUNDLER_SETUP" => nil}
        includes = $LOAD_PATH.map { |path| "-I#{path}" }
        Kernel.exec(env, RbConfig.ruby, *FLAGS, *includes, PROGRAM, *ARGV)
      end

      # Ruby 3.1 has the module on every platform, and the compiler only on one.
      #
      #: () -> bool
      def self.can_restart?
        return false if ENV["PACELINE_RESTARTED"]

        File.basename($PROGRAM_NAME) == "paceline" && RUBY_PLATFORM.start_with?("x86_64-linux")
      end
      private_class_method :can_restart?
    end
  end
end
