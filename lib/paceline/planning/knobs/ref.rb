# frozen_string_literal: true

module Paceline
  module Knobs
    # A git branch, tag or commit. `.` is the working tree, with its uncommitted changes.
    class Ref < Knob
      #: () -> Integer
      def stage = 1

      #: (Sandbox::Launch) -> void
      def apply(launch)
        return launch.working_tree = true if value == "."

        launch.ref = value
        launch.commit = Sandbox::Repository.new(launch.dir).commit(value)
      end

      # A worker runs in a copy, and the copy knows which commit it was made from.
      #
      #: (Hash[String, untyped]) -> String?
      def mismatch(observed)
        "it runs outside the ref's copy. Remove what changes folder from the server's config." if value != "." && !observed["commit"]
      end

      private

      #: (String, String) -> String
      def read(value, base)
        value.empty? ? raise(InputError, "`ref` needs a value. Name a branch, a tag or a commit, or . for the working tree.") : value
      end
    end
  end
end
