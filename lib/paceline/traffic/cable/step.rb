# frozen_string_literal: true

module Paceline
  module Cable
    # A step that goes over WebSockets.
    class Step < Scenario::Step
      # `audience` is that of the action's last `subscribe`. Raises a Failure if the task cannot
      # be built.
      #
      #: (Audience, Scenario::User, Scenario::Draws, Scenario::Page?) -> Task
      def task(audience, user, draws, page) = raise(NotImplementedError)

      private

      # Its `with`, as a channel gets it.
      #
      #: (Scenario::Draws) -> Hash[String, Scenario::Draws::value]
      def parameters(draws) = @json&.value(draws).to_h
    end
  end
end
