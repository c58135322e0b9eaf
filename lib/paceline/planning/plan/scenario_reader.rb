# frozen_string_literal: true

module Paceline
  module Plan
    # Reads the `scenario:` key and --path into a script.
    class ScenarioReader
      # These hold for every step that does not give its own.
      SHARED = %w[headers expect].freeze #: Array[String]

      # @rbs @keys: Hash[String, Node]
      # @rbs @data: DataReader
      # @rbs @steps: StepReader

      #: (Node?, Secrets) -> void
      def initialize(node, secrets)
        @keys = node ? node.fields(%w[data sign_in actions] + SHARED) : {}
        @data = DataReader.new(@keys["data"], secrets)
        @steps = StepReader.new(@data, secrets)
      end

      # Paths take the place of the file's actions; its sign-in and data stay.
      #
      #: (Array[String]) -> Scenario::Script
      def script(paths)
        sign_in = read_sign_in(@keys["sign_in"])
        known = sign_in&.value_names.to_a
        written = @keys["actions"] if paths.empty?
        actions = written&.pairs.to_a.map { |name, node| action(name.text, node, known) }
        actions = path_actions(paths.empty? ? ["/"] : paths, known) if actions.empty?
        personal = personal_placeholders(known)
        Scenario::Script.new(sign_in: sign_in, actions: actions, data: @data.pools,
          endpoints: @steps.endpoints, unmasked: @steps.unmasked, personal: personal)
      end

      private

      #: () -> Hash[String, Node]
      def shared = @keys.slice(*SHARED)

      #: (Node?) -> Scenario::SignIn?
      def read_sign_in(node)
        SignInReader.new(@data, @steps).read(node, shared) if node && !node.blank?
      end

      # The data that the scenario's own headers use belongs to a user, not to an action.
      #
      #: (Array[String]) -> Array[Scenario::Placeholder]
      def personal_placeholders(known)
        values = @keys["headers"]&.pairs.to_a.map(&:last)
        templates = values.map { |node| node.locate { @data.template(node.text, known) } }
        templates.flat_map(&:placeholders).reject { |used| known.include?(used.name) }
      end

      # `known` are the names of the values that the sign-in leaves with the user.
      #
      #: (String, Node, Array[String]) -> Scenario::Action
      def action(name, node, known)
        keys = node.list? ? {"steps" => node} : node.fields(%w[weight steps])
        weight = read_weight(keys["weight"])
        steps = keys.fetch("steps") do
          node.fail!("the action `#{name}` has no steps.",
            remedy: "Add `steps:` with a line like `- get: /`.")
        end
        Scenario::Action.new(name: name, weight: weight,
          steps: @steps.read(steps, name, known, shared))
      end

      # A path that is given twice has twice the weight.
      #
      #: (Array[String], Array[String]) -> Array[Scenario::Action]
      def path_actions(paths, known)
        paths.tally.map do |path, count|
          step = @steps.get(path, known, shared)
          name = @steps.endpoints.fetch(step.endpoint)
          Scenario::Action.new(name: name, weight: count.to_f, steps: [step])
        end
      end

      #: (Node?) -> Float
      def read_weight(node)
        node ? node.locate { Quantity.positive(node.text, max: 1_000_000) } : 1.0
      end
    end
  end
end
