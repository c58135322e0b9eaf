# frozen_string_literal: true

module Paceline
  module Scenario
    # What simulated users do: a sign-in and weighted actions.
    class Script
      attr_reader :sign_in #: SignIn?
      attr_reader :actions #: Array[Action]
      attr_reader :data #: Hash[String, Pool]
      attr_reader :endpoints #: Array[String]

      # The real name of each endpoint whose name has a secret masked. A run does not store these.
      attr_reader :unmasked #: Hash[String, String]

      # The placeholders that are drawn once for each user.
      attr_reader :personal #: Array[Placeholder]

      # The host that each user starts on, if it is not the app's main one.
      attr_reader :host #: Template?

      #: (sign_in: SignIn?, actions: Array[Action], data: Hash[String, Pool],
      #    endpoints: Array[String], ?unmasked: Hash[String, String],
      #    ?personal: Array[Placeholder], ?host: Template?) -> void
      def initialize(sign_in:, actions:, data:, endpoints:, unmasked: {}, personal: [], host: nil)
        @host = host
        @personal = personal
        @unmasked = unmasked
        @sign_in = sign_in
        @actions = actions
        @data = data
        @endpoints = endpoints
        freeze
      end

      # The steps that run code in the app, by index.
      #
      #: () -> Array[Call]
      def calls
        steps = sign_in&.steps.to_a + actions.flat_map(&:steps)
        found = steps.grep(Call) #: Array[Call]
        found.sort_by(&:index)
      end

      # The hosts that the scenario names. For one with a placeholder, the domain that it is in.
      #
      #: () -> Array[String]
      def domains
        steps = sign_in&.steps.to_a + actions.flat_map(&:steps)
        names = [host, *steps.map(&:host)].compact.map(&:to_s).uniq
        names.filter_map { |name| name.include?("{{") ? name[/\}\}[^.{}]*\.([^{}]+)\z/, 1] : name }
      end

      #: () -> Hash[String, untyped]
      def to_h
        {
          "signed_in" => !sign_in.nil?, "endpoints" => endpoints,
          "actions" => actions.map do |action|
            indexes = action.steps.map(&:endpoint)
            {"name" => action.name, "weight" => action.weight, "endpoints" => indexes}
          end
        }
      end
    end
  end
end
