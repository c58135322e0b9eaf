# frozen_string_literal: true

require "json"

module Paceline
  module Cable
    # Calls an action of a channel. Only the message that it causes shows when it is done.
    class PerformStep < Step
      # @rbs @reply: Receipt

      #: (Scenario::Template, Scenario::JsonTemplate, Receipt, Array[Scenario::Capture]) -> void
      def initialize(action, parameters, reply, captures)
        @reply = reply
        super(verb: "perform", target: action, endpoint: reply.endpoint, json: parameters,
              captures: captures)
      end

      #: (Audience, Scenario::User, Scenario::Draws, Scenario::Page?) -> Task
      def task(audience, _user, draws, _page)
        data = JSON.generate(parameters(draws).merge("action" => target.text(draws)))
        Wait.new(audience, @reply, draws, data)
      end
    end
  end
end
