# frozen_string_literal: true

module PacelineProbe
  module Rows
    # Why the rows cannot be multiplied. Paceline shows it as an error of its own.
    class Problem < StandardError
      # @rbs @details: Hash[String, untyped]

      # The `details` are its "code" and its "remedy", or a name that was "typed" and the "valid".
      #
      #: (String, Hash[String, untyped]) -> void
      def initialize(message, details)
        super(message)
        @details = details
      end

      #: () -> Hash[String, untyped]
      def to_h
        {"code" => "knob_failed", "message" => message}.merge(@details)
      end
    end
  end
end
