# frozen_string_literal: true

module Paceline
  module Plan
    # Reads the `scenario:` key and --path into a script.
    class ScenarioReader
      # These hold for every step that does not give its own.
      SHARED = %w[headers expect frames].freeze #: Array[String]
      KEYS = (%w[data host sign_in actions] + SHARED).freeze #: Array[String]

      # The names of the actions that `script` left out because they write.
      attr_reader :skipped #: Array[String]

      # @rbs @keys: Hash[String, Node]
      # @rbs @data: DataReader
      # @rbs @steps: StepReader

      #: (Node?, Secrets) -> void
      def initialize(node, secrets)
        @keys = node ? node.fields(KEYS) : {}
        @data = DataReader.new(@keys["data"], secrets)
        @steps = StepReader.new(@data, secrets)
        @skipped = []
      end

      # Paths take the place of the file's actions; its sign-in and data stay.
      #
      #: (Array[String], ?writes: bool) -> Scenario::Script
      def script(paths, writes: true)
        sign_in = read_sign_in(@keys["sign_in"])
        known = sign_in&.value_names.to_a
        written = @keys["actions"] if paths.empty?
        pairs = written&.pairs.to_a
        pairs = without_writes(pairs) unless writes
        actions = pairs.map { |name, node| action(name.text, node, known) }
        actions = path_actions(paths.empty? ? ["/"] : paths, known) if actions.empty?
        host = @steps.hosts.read(@keys["host"], [])
        personal = personal_placeholders(known)
        Scenario::Script.new(sign_in: sign_in, actions: actions, data: @data.pools,
          endpoints: @steps.endpoints, unmasked: @steps.unmasked, personal: personal, host: host)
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
        templates.flat_map(&:placeholders).reject { |used| used.words || known.include?(used.name) }
      end

      #: (Array[[Node, Node]]) -> Array[[Node, Node]]
      def without_writes(actions)
        writes, reads = actions.partition { |_, node| writes?(node) }
        @skipped = writes.map { |name, _| name.text }
        return reads if reads.any? || writes.empty?

        writes.fetch(0).first.fail!("every action has `writes: true`, and would change the " \
          "server's data. Pass --writes to send them.")
      end

      #: (Node) -> bool
      def writes?(action)
        switch = action_keys(action)["writes"]
        return false if switch.nil? || %w[false no off].include?(switch.text.downcase)
        return true if %w[true yes on].include?(switch.text.downcase)

        switch.fail!("`writes` cannot be `#{switch.text}`. Write true or false.")
      end

      #: (Node) -> Hash[String, Node]
      def action_keys(node) = node.list? ? {"steps" => node} : node.fields(%w[weight writes steps])

      # `known` are the names of the values that the sign-in leaves with the user.
      #
      #: (String, Node, Array[String]) -> Scenario::Action
      def action(name, node, known)
        keys = action_keys(node)
        weight = read_weight(keys["weight"])
        steps = keys.fetch("steps") do
          node.fail!("the action `#{name}` has no steps.",
            remedy: "Add `steps:` with a line like `- get: /`.")
        end
        Scenario::Action.new(name: name, weight: weight, writes: writes?(node),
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
