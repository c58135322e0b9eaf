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

      # Paths go in as parameters, which need no quoting. The system drops the
      # variables of its loader at each of its own programs, so `env` sets them anew.
      #
      #: (Array[String], Hash[String, String]) -> Array[String]
      def command(words, env)
        places = @writable.each_index.map { |index| %((subpath (param "PLACE#{index}"))) }
        profile = "(version 1) (allow default) (deny file-write*) (allow file-write* #{places.join(" ")})"
        parameters = @writable.each_with_index.flat_map { |path, index| ["-D", "PLACE#{index}=#{path}"] }
        loader = env.filter_map { |name, value| "#{name}=#{value}" if name.start_with?("DYLD_") }
        [PROGRAM, *parameters, "-p", profile, "/usr/bin/env", *loader, *words]
      end
    end
  end
end
