# frozen_string_literal: true

module Paceline
  module Sandbox
    # Confines a command's writes on macOS, through `sandbox-exec`.
    class Seatbelt
      PROGRAM = "/usr/bin/sandbox-exec"

      # @rbs @writable: Array[String]

      #: (Array[String]) -> void
      def initialize(writable)
        @writable = [*writable, "/dev"]
      end

      # Paths are passed as parameters, so they need no quoting. macOS drops the DYLD_ variables
      # when it starts a system program, so `env` sets them again.
      #
      #: (Array[String], Hash[String, String]) -> Array[String]
      def command(words, env)
        places = @writable.each_index.map { |index| %((subpath (param "PLACE#{index}"))) }
        profile = "(version 1) (allow default) (deny file-write*) " \
          "(allow file-write* #{places.join(" ")})"
        parameters = @writable.each_with_index.flat_map do |path, index|
          ["-D", "PLACE#{index}=#{path}"]
        end
        loader = env.filter_map { |name, value| "#{name}=#{value}" if name.start_with?("DYLD_") }
        [PROGRAM, *parameters, "-p", profile, "/usr/bin/env", *loader, *words]
      end
    end
  end
end
