# frozen_string_literal: true

module Paceline
  module History
    # One commit does not build, does not boot, or fails the scenario.
    class Unmeasurable < Error
      attr_reader :commit #: Commit
      attr_reader :reason #: String

      #: (Commit, String) -> void
      def initialize(commit, reason)
        super("#{commit.short} cannot be measured. #{reason}")
        @commit = commit
        @reason = reason
      end
    end
  end
end
