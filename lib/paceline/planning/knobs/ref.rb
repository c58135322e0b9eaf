# frozen_string_literal: true

module Paceline
  module Knobs
    # A git branch, tag or commit. `.` is the working tree, with its uncommitted changes.
    class Ref < Knob
      #: () -> bool
      def self.for_commands? = true

      #: () -> Integer
      def stage = 1

      #: (Sandbox::Launch) -> void
      def apply(launch)
        return launch.working_tree = true if value == "."

        launch.ref = value
        launch.commit = Sandbox::Repository.new(launch.dir).commit(value)
      end

      # A worker runs in a copy of the commit, and reports that commit.
      #
      #: (Knob::facts) -> String?
      def mismatch(observed)
        return if value == "." || observed["commit"]

        "it runs outside the ref's copy. Remove what changes folder from the server's config."
      end

      private

      #: (String, String) -> String
      def read(value, base)
        return value unless value.empty?

        raise InputError.new("`ref` needs a value.", code: :bad_value,
          remedy: "Name a branch, a tag or a commit, or . for the working tree.")
      end
    end
  end
end
