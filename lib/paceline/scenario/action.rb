# frozen_string_literal: true

module Paceline
  module Scenario
    # Something that a user does from start to end, such as writing a reply.
    class Action
      attr_reader :name #: String
      attr_reader :weight #: Float
      attr_reader :steps #: Array[Step]

      #: (name: String, weight: Float, steps: Array[Step]) -> void
      def initialize(name:, weight:, steps:)
        @name = name
        @weight = weight
        @steps = steps
        freeze
      end
    end
  end
end
