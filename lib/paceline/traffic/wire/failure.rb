# frozen_string_literal: true

module Paceline
  module Wire
    # A request that failed, or a response that is not what the scenario expects.
    class Failure < StandardError
      # One of Load::Sample::FAILURES.
      attr_reader :kind #: Symbol

      # The message without its advice.
      attr_reader :reason #: String

      # What to say beside the response's status.
      attr_reader :detail #: String?

      # A failure is `obvious` if the response's status says it all.
      #
      #: (String, ?Symbol, ?advice: String?, ?obvious: bool) -> void
      def initialize(reason, kind = :expectation, advice: nil, obvious: false)
        super([reason, advice].compact.join("; "))
        @reason = reason
        @kind = kind
        @detail = (message unless obvious)
      end
    end
  end
end
