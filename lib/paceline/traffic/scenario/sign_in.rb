# frozen_string_literal: true

module Paceline
  module Scenario
    # How a user gets a session: by steps, or `as` the record that Ruby code returns.
    class SignIn
      attr_reader :steps #: Array[Step]
      attr_reader :as #: Template?

      #: (steps: Array[Step], as: Template?) -> void
      def initialize(steps:, as:)
        @steps = steps
        @as = as
        freeze
      end
    end
  end
end
