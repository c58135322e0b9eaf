# frozen_string_literal: true

module Paceline
  module Plan
    # Reads a scenario's `sign_in:`.
    class SignInReader
      CODE_KEYS = Scenario::SignIn::CODE_KEYS #: Array[String]
      KEYS = ["as", *CODE_KEYS, "steps"].freeze #: Array[String]

      # @rbs @data: DataReader
      # @rbs @steps: StepReader

      #: (DataReader, StepReader) -> void
      def initialize(data, steps)
        @data = data
        @steps = steps
      end

      # `shared` has the keys that the scenario gives for all steps.
      #
      #: (Node, Hash[String, Node]) -> Scenario::SignIn
      def read(node, shared)
        keys = read_keys(node)
        code = keys.slice(*CODE_KEYS).to_h { |key, names| [key, named_code(key, names)] }
        as = keys["as"]
        Scenario::SignIn.new(as: as && ruby(as), code: code,
          steps: steps(keys["steps"], code["tokens"].to_h.keys, shared))
      end

      private

      #: (Node) -> Hash[String, Node]
      def read_keys(node)
        return {"steps" => node} if node.list?

        is_step = node.map? && node.entries.keys.intersect?(StepReader::VERBS)
        keys = node.fields(KEYS) if node.map? && !is_step
        return keys if keys&.any?

        node.fail!("write `sign_in: { as: User.first }`, " \
          "or a list of steps that get the form and submit it.")
      end

      #: (String, Node) -> Hash[String, Scenario::Template]
      def named_code(key, node)
        unless node.map? && node.pairs.any?
          node.fail!("`#{key}` needs names with Ruby code, as in `#{key}: { name: user.id }`.")
        end

        node.pairs.to_h do |name, code|
          [(key == "tokens") ? token_name(name) : name.text, ruby(code)]
        end
      end

      #: (Node) -> String
      def token_name(node)
        name = Scenario::Template.key(node.text)
        return name if name.match?(/\A[[:word:]]+\z/) && name != "env"

        node.fail!("`#{node.text}` cannot be the name of a token.",
          remedy: "Use one like `api_token`.")
      end

      #: (Node) -> Scenario::Template
      def ruby(node)
        if node.text.strip.empty?
          node.fail!("this is empty.",
            remedy: "Write Ruby code, in quotes if it starts with # or {.")
        end

        node.locate { @data.template(node.text, []) }
      end

      #: (Node?, Array[String], Hash[String, Node]) -> Array[Scenario::Step]
      def steps(node, tokens, shared)
        node ? @steps.read(node, "sign in", tokens, shared.except("expect"), signing_in: true) : []
      end
    end
  end
end
