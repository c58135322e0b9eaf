# frozen_string_literal: true

module Paceline
  module Scenario
    # A step that runs code in the booted app: a snippet, a job or a test. The probe has the code
    # from its settings, so the request holds only the call's index and its values.
    class Call < Step
      # Its place among the scenario's calls.
      attr_reader :index #: Integer

      # What it runs, for messages. Secrets are masked in it.
      attr_reader :label #: String

      # @rbs @definitions: Array[Hash[String, untyped]]

      # It has one definition for the probe, or one for each variant. `values` is a list.
      #
      #: (index: Integer, label: String, definitions: Array[Hash[String, untyped]],
      #   endpoint: Integer, ?values: Array[JsonTemplate::tree], ?expectation: Expectation,
      #   ?captures: Array[Capture]) -> void
      def initialize(index:, label:, definitions:, endpoint:, values: [],
        expectation: Expectation.new, captures: [])
        @index = index
        @label = label
        @definitions = definitions
        super(verb: "post", target: Template.new("/__paceline/#{index}"), endpoint: endpoint,
              json: JsonTemplate.new(values), expectation: CallExpectation.new(expectation),
              captures: captures)
      end

      #: () -> String
      def kind = definition(0).fetch("kind")

      # `choice` is the variant's own, where the variants run different snippets.
      #
      #: (Integer) -> Hash[String, untyped]
      def definition(choice) = @definitions[choice] || @definitions.fetch(0)

      #: (User, Draws) -> CallRequest
      def request(user, draws)
        key = user.target.call_key
        raise Wire::Failure, "only an app that Paceline boots can run #{label}" unless key

        CallRequest.new(self, key, json(draws).to_s)
      end
    end
  end
end
