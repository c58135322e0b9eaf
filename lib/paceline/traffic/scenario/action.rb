# frozen_string_literal: true

module Paceline
  module Scenario
    # Something that a user does from start to end, such as writing a reply.
    class Action
      attr_reader :name #: String
      attr_reader :weight #: Float
      attr_reader :steps #: Array[Step]

      # True if none of its steps draws or captures a value.
      attr_reader :fixed #: bool

      # @rbs @writes: bool

      #: (name: String, weight: Float, steps: Array[Step], ?writes: bool) -> void
      def initialize(name:, weight:, steps:, writes: false)
        @name = name
        @weight = weight
        @steps = steps
        @fixed = steps.all?(&:fixed)
        @writes = writes
        freeze
      end

      # True if the scenario marks it as one that changes data.
      #
      #: () -> bool
      def writes? = @writes
    end
  end
end
