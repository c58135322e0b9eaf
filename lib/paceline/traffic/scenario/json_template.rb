# frozen_string_literal: true

module Paceline
  module Scenario
    # A JSON value whose strings may hold placeholders.
    class JsonTemplate
      # @rbs!
      #   type tree = Template | Numeric | bool | nil | Array[tree] | Hash[String, tree]

      attr_reader :tree #: tree

      #: (tree) -> void
      def initialize(tree)
        @tree = tree
      end

      #: (Draws) -> Draws::value
      def value(draws) = fill(tree, draws)

      private

      #: (tree, Draws) -> Draws::value
      def fill(branch, draws)
        case branch
        when Hash then branch.transform_values { |child| fill(child, draws) }
        when Array then branch.map { |child| fill(child, draws) }
        when Template then branch.value(draws)
        else branch
        end
      end
    end
  end
end
