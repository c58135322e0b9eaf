# frozen_string_literal: true

module Paceline
  module Wire
    # A request that failed, or a response that is not what the scenario expects.
    class Failure < StandardError
      # One of Load::Sample::FAILURES.
      attr_reader :kind #: Symbol

      #: (String, ?Symbol) -> void
      def initialize(message, kind = :expectation)
        super(message)
        @kind = kind
      end
    end
  end
end
