# frozen_string_literal: true

module Paceline
  module Ci
    # A comment or a message did not arrive.
    class Undelivered < Error
      # The seconds after which another try may work, if one may.
      attr_reader :wait #: Float?

      #: (String, ?wait: Float?) -> void
      def initialize(message, wait: nil)
        super(message)
        @wait = wait
      end
    end
  end
end
