# frozen_string_literal: true

module Paceline
  module Scenario
    # How a user gets a session: by Ruby code that runs in the app, by steps, or by both.
    class SignIn
      # Each of these keys holds names, and the Ruby code that makes the value of each.
      CODE_KEYS = %w[
        session cookies signed_cookies encrypted_cookies tokens
      ].freeze #: Array[String]

      attr_reader :steps #: Array[Step]

      # The Ruby code that finds the user's record.
      attr_reader :as #: Template?

      # @rbs @code: Hash[String, Hash[String, Template]]

      #: (steps: Array[Step], as: Template?, code: Hash[String, Hash[String, Template]]) -> void
      def initialize(steps:, as:, code:)
        @steps = steps
        @as = as
        @code = code
        freeze
      end

      #: () -> bool
      def runs_ruby? = !as.nil? || @code.any?

      #: (Draws) -> Hash[String, Hash[String, String]]
      def code(draws)
        @code.transform_values { |named| named.transform_values { |ruby| ruby.text(draws) } }
      end

      # The names of the tokens and captures that it leaves with the user.
      #
      #: () -> Array[String]
      def value_names = @code["tokens"].to_h.keys + steps.flat_map(&:captures).map(&:name)
    end
  end
end
