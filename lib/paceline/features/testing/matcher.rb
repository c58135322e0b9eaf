# frozen_string_literal: true

module Paceline
  module Testing
    # A budget as an RSpec block matcher.
    class Matcher
      attr_reader :description #: String

      # @rbs @check: ^(^() -> top) -> Outcome[top]
      # @rbs @outcome: Outcome[top]

      # The block receives the example's block, and checks it.
      #
      #: (String) { (^() -> top) -> Outcome[top] } -> void
      def initialize(description, &check)
        @description = description
        @check = check
      end

      #: (^() -> top) -> bool
      def matches?(block)
        unless Proc === block
          raise ArgumentError, "this needs a block: expect { ... }.to #{description}"
        end

        @outcome = @check.call(block)
        @outcome.kept?
      end

      #: () -> String
      def failure_message = @outcome.failure_message

      alias_method :failure_message_when_negated, :failure_message

      #: () -> bool
      def supports_block_expectations? = true
    end
  end
end
