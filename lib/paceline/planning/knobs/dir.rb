# frozen_string_literal: true

module Paceline
  module Knobs
    # Another checkout of the app.
    class Dir < Knob
      # @rbs @path: String

      #: () -> Integer
      def stage = 0

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.dir = @path
      end

      # A worker runs in a copy, and the copy knows what it was made from.
      #
      #: (Hash[String, untyped]) -> String?
      def mismatch(observed)
        "it runs in #{observed["dir"]}. Remove what changes folder from the server's config." if observed["dir"] != @path && !observed["commit"]
      end

      private

      #: (String, String) -> String
      def read(value, base)
        path = File.expand_path(value, base)
        raise InputError, "there is no folder #{path}. Check the path." unless File.directory?(path)

        @path = File.realpath(path)
        value
      end
    end
  end
end
