# frozen_string_literal: true

module Paceline
  module Plan
    # Reads the `scenario:` key and --path into a script.
    class ScenarioReader
      # @rbs @keys: Hash[String, Node]
      # @rbs @data: DataReader
      # @rbs @steps: StepReader

      #: (Node?, Secrets) -> void
      def initialize(node, secrets)
        @keys = node ? node.fields(%w[data sign_in actions]) : {}
        @data = DataReader.new(@keys["data"], secrets)
        @steps = StepReader.new(@data, secrets)
      end

      # Paths take the place of the file's actions; its sign-in and data stay.
      #
      #: (Array[String]) -> Scenario::Script
      def script(paths)
        sign_in = read_sign_in(@keys["sign_in"])
        written = @keys["actions"] if paths.empty?
        actions = written&.pairs.to_a.map { |name, node| action(name.text, node, sign_in) }
        actions = path_actions(paths.empty? ? ["/"] : paths) if actions.empty?
        Scenario::Script.new(sign_in: sign_in, actions: actions, data: @data.pools,
          endpoints: @steps.endpoints, unmasked: @steps.unmasked)
      end

      private

      #: (Node?) -> Scenario::SignIn?
      def read_sign_in(node)
        return if node.nil? || node.blank?
        return Scenario::SignIn.new(steps: @steps.read(node, "sign in", []), as: nil) if node.list?

        unless node.map? && node.entries.keys.map(&:downcase) == %w[as]
          node.fail!("write `sign_in: { as: User.first }`, " \
            "or a list of steps that get the form and submit it.")
        end

        as = node.fields(%w[as]).fetch("as")
        Scenario::SignIn.new(steps: [], as: as.locate { @data.template(as.text, []) })
      end

      #: (String, Node, Scenario::SignIn?) -> Scenario::Action
      def action(name, node, sign_in)
        keys = node.list? ? {"steps" => node} : node.fields(%w[weight steps])
        weight = read_weight(keys["weight"])
        steps = keys.fetch("steps") do
          node.fail!("the action `#{name}` has no steps. Add `steps:` with a line like `- get: /`.")
        end
        captured = sign_in&.steps.to_a.flat_map(&:captures).map(&:name)
        Scenario::Action.new(name: name, weight: weight, steps: @steps.read(steps, name, captured))
      end

      # A path that is given twice has twice the weight.
      #
      #: (Array[String]) -> Array[Scenario::Action]
      def path_actions(paths)
        paths.tally.map do |path, count|
          step = InputError.about("--path") { @steps.get(path) }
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
