# frozen_string_literal: true

module Paceline
  module Knobs
    # Another checkout of the app.
    class Dir < Knob
      # @rbs @path: String

      #: () -> bool
      def self.for_commands? = true

      #: () -> Integer
      def stage = 0

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.dir = @path
      end

      # A worker runs in a copy of the folder, and reports the folder that was copied.
      #
      #: (Knob::facts) -> String?
      def mismatch(observed)
        return if observed["dir"] == @path || observed["commit"]

        "it runs in #{observed["dir"]}. Remove what changes folder from the server's config."
      end

      private

      #: (String, String) -> String
      def read(value, base)
        path = File.expand_path(value, base)
        unless File.directory?(path)
          raise InputError.new("there is no folder #{path}.", code: :not_found, file: path,
            remedy: "Check the path.")
        end

        @path = File.realpath(path)
        value
      end
    end
  end
end
