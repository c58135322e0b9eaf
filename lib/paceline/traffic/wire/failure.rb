# frozen_string_literal: true

module Paceline
  module Wire
    # A request that failed, or a response that is not what the scenario expects.
    class Failure < StandardError
      # One of Load::Sample::FAILURES.
      attr_reader :kind #: Symbol

      # The reason without any advice, or nil if the response's status says it all.
      attr_reader :detail #: String?

      #: (String, ?Symbol, ?detail: String?) -> void
      def initialize(message, kind = :expectation, detail: message)
        super(message)
        @kind = kind
        @detail = detail
      end
    end
  end
end
