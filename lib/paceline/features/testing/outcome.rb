# frozen_string_literal: true

module Paceline
  module Testing
    # Whether a block kept to a budget, and the message for a test that fails on it.
    #
    # @rbs generic out T
    class Outcome
      # What the block returned.
      attr_reader :value #: T

      # @rbs @kept: bool
      # @rbs @expected: String
      # @rbs @found: String

      #: (T, kept: bool, expected: String, found: String) -> void
      def initialize(value, kept:, expected:, found:)
        @value = value
        @kept = kept
        @expected = expected
        @found = found
      end

      #: () -> bool
      def kept? = @kept

      # For a test that expected the opposite of what happened.
      #
      #: () -> String
      def failure_message = "Expected the block #{"not " if kept?}to #{@expected}, but it #{@found}"
    end
  end
end
