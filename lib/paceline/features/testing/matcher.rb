# frozen_string_literal: true

module Paceline
  module Testing
    # A budget as RSpec's protocol for block matchers wants it.
    class Matcher
      attr_reader :description #: String

      # @rbs @judge: ^(untyped) -> Budget
      # @rbs @budget: Budget

      # The block is given the example's block, and judges it.
      #
      #: (String) { (untyped) -> Budget } -> void
      def initialize(description, &judge)
        @description = description
        @judge = judge
      end

      #: (untyped) -> bool
      def matches?(block)
        raise ArgumentError, "this needs a block: expect { ... }.to #{description}" unless block.is_a?(Proc)

        (@budget = @judge.call(block)).kept?
      end

      #: () -> String
      def failure_message = @budget.complaint

      #: () -> String
      def failure_message_when_negated = @budget.complaint

      #: () -> bool
      def supports_block_expectations? = true
    end
  end
end
