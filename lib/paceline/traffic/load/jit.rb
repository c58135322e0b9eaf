# frozen_string_literal: true

require "rbconfig"

module Paceline
  module Load
    # Turns YJIT on for the generator, where this Ruby has it.
    module Jit
      # Ruby 3.1 fills all the room that it is given for machine code. The
      # threshold keeps it from compiling code that only loads the program.
      FLAGS = %w[--yjit --yjit-exec-mem-size=16 --yjit-call-threshold=200].freeze #: Array[String]
      PROGRAM = File.expand_path("../../../../exe/paceline", __dir__.to_s)

      # Before Ruby 3.3 that takes a `restart` of the command line, so it must come before anything is done.
      #
      #: (restart: bool) -> void
      def self.enable(restart:)
        return unless RubyVM.const_defined?(:YJIT)

        yjit = RubyVM.const_get(:YJIT)
        return yjit.enable if yjit.respond_to?(:enable)
        return if yjit.enabled? || !restart || !possible?

        # The load path has every gem already, so Bundler need not run again.
        env = {"PACELINE_RESTARTED" => "1", "RUBYOPT" => nil, "BUNDLER_SETUP" => nil}
        Kernel.exec(env, RbConfig.ruby, *FLAGS, *$LOAD_PATH.map { |path| "-I#{path}" }, PROGRAM, *ARGV)
      end

      # Ruby 3.1 has the module on every platform, and the compiler only on one.
      #
      #: () -> bool
      def self.possible?
        File.basename($PROGRAM_NAME) == "paceline" && RUBY_PLATFORM.start_with?("x86_64-linux") && !ENV["PACELINE_RESTARTED"]
      end
      private_class_method :possible?
    end
  end
end
