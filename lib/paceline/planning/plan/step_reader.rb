# frozen_string_literal: true

module Paceline
  module Plan
    # Reads a scenario's steps, and names an endpoint for each.
    class StepReader
      VERBS = %w[get post put patch delete head submit].freeze #: Array[String]
      KEYS = (VERBS + %w[with json files headers expect capture]).freeze #: Array[String]
      MAX_STEPS = 10_000
      MAX_VALUES = 100_000

      # Two for each step: its own request, then those that redirects lead to.
      attr_reader :endpoints #: Array[String]

      # The name that each endpoint with a mask would have without it.
      attr_reader :unmasked #: Hash[String, String]

      # @rbs @data: DataReader
      # @rbs @secrets: Secrets
      # @rbs @captured: Array[String]
      # @rbs @uses: Hash[String, Integer]
      # @rbs @values: Integer
      # @rbs @leaves: Integer

      #: (DataReader, Secrets) -> void
      def initialize(data, secrets)
        @data = data
        @secrets = secrets
        @endpoints = []
        @unmasked = {}
        @uses = {}
        @captured = []
        @values = @leaves = 0
      end

      #: (Node, String, Array[String]) -> Array[Scenario::Step]
      def read(node, action, captured)
        node.fail!("`#{action}` has no steps. Add a line like `- get: /`.") if node.items.empty?
        @captured = captured.dup
        node.items.map { |item| step(item, action).tap { |step| @captured.concat(step.captures.map(&:name)) } }
      end

      #: (String) -> Scenario::Step
      def get(path)
        @captured = []
        path = "/#{path}" unless path.match?(%r{\A(/|\w+://)})
        Scenario::Step.new(verb: "get", target: target("get", path), endpoint: endpoint("GET ", path, @secrets.path(path)))
      end

      private

      #: (Node, String) -> Scenario::Step
      def step(node, action)
        keys = node.fields(KEYS)
        verb, second = keys.keys & VERBS
        node.fail!("a step needs exactly one of #{VERBS.join(", ")}. Start each step with `- `.") if verb.nil? || second
        node.fail!("a step cannot send both `with` and `json`. Keep one.") if keys["with"] && keys["json"]
        if keys["json"] && %w[get head submit].include?(verb)
          node.fail!("`json` goes with post, put, patch or delete. Use `with` here.")
        end
        if keys["files"] && (keys["json"] || %w[get head].include?(verb))
          node.fail!("`files` goes with post, put, patch or submit, and not with `json`. Use `with` for the other fields.")
        end
        where = keys.fetch(verb)
        Scenario::Step.new(
          verb: verb, target: where.locate { target(verb, where.text) },
          endpoint: node.locate { step_endpoint(action, verb, where.text) },
          with: keys["with"]&.then { |with| fields(with) } || [], json: keys["json"]&.then { |json| tree(json, "") },
          headers: headers(keys["headers"]), expectation: expectation(keys["expect"]), captures: captures(keys["capture"]),
          files: keys["files"]&.then { |files| uploads(files) } || []
        )
      end

      #: (String, String) -> Scenario::Template
      def target(verb, text)
        if verb == "submit"
          Scenario::Page.check_selector(text.gsub(Scenario::Template::PLACEHOLDER, "x"))
        elsif !text.start_with?("/", "{{")
          raise InputError, "`#{text}` is not a path. Leave out the host and start with /, as in /issues."
        end
        @data.template(text, @captured)
      end

      #: (String, String, String) -> Integer
      def step_endpoint(action, verb, text)
        return endpoint("#{action}: submit ", text, @secrets.scrub(text)) if verb == "submit"

        endpoint("#{action}: #{verb.upcase} ", text, @secrets.path(text))
      end

      #: (String, String, String) -> Integer
      def endpoint(prefix, typed, shown)
        if endpoints.size >= 2 * MAX_STEPS
          raise InputError, "there are more than #{MAX_STEPS} steps. Use `data:` for what varies."
        end

        name = wanted = prefix + shown
        name = "#{wanted} (#{@uses[wanted] += 1})" while @uses.key?(name)
        @uses[name] = @uses["#{name} (redirected)"] = 1
        unmasked[name] = prefix + typed unless typed == shown
        endpoints.push(name, "#{name} (redirected)").size - 2
      end

      #: (Node) -> Array[[String, Scenario::Template]]
      def fields(node) = leaves(node, nil).map { |name, leaf| [name, template(leaf, name)] }

      #: (Node) -> Array[[String, Scenario::Upload]]
      def uploads(node)
        leaves(node, nil).map do |name, leaf|
          [name, leaf.locate { Scenario::Upload.new(File.expand_path(leaf.text, File.dirname(leaf.path))) }]
        end
      end

      # Nested keys become Rails' bracketed names. A list of maps lets a name come again.
      #
      #: (Node, String?) -> Array[[String, Node]]
      def leaves(node, name)
        return node.items.flat_map { |item| leaves(item, nil) } if name.nil? && node.list?
        return node.entries.flat_map { |key, value| leaves(value, name ? "#{name}[#{key}]" : key) } if name.nil? || node.map?
        return node.items.flat_map { |item| leaves(item, "#{name.delete_suffix("[]")}[]") } if node.list?

        node.fail!("the scenario holds more than #{MAX_VALUES} values. Send less.") if (@leaves += 1) > MAX_VALUES
        [[name, node]]
      end

      #: (Node, String) -> Scenario::Step::json
      def tree(node, name)
        return node.entries.to_h { |key, value| [key, tree(value, key)] } if node.map?
        return node.items.map { |item| tree(item, name) } if node.list?

        value = template(node, name)
        return value unless node.plain?

        case node.text
        when "" then nil
        when /\A(true|false)\z/i then node.text.casecmp?("true")
        when /\A-?(0|[1-9]\d*)\z/ then node.text.to_i
        when /\A-?(0|[1-9]\d*)\.\d+\z/ then node.text.to_f
        else value
        end
      end

      #: (Node?) -> Hash[String, Scenario::Template]
      def headers(node)
        node&.pairs.to_a.to_h do |key, value|
          unless key.text.match?(Wire::Request::TOKEN)
            key.fail!("`#{key.text}` is no header name. Use letters, digits and dashes.")
          end
          @secrets.header(key.text, value.text) unless value.text.include?("{{") || Harmless.value?(value.text)
          [key.text, template(value, key.text)]
        end
      end

      #: (Node?) -> Scenario::Expectation
      def expectation(node)
        keys = node ? node.fields(%w[status text]) : {} #: Hash[String, Node]
        name, blank = keys.find { |_, value| value.blank? }
        blank&.fail!("`#{name}` is empty, so it would check nothing. Put quotes round a value that starts with #.")
        Scenario::Expectation.new(
          statuses: keys["status"]&.items.to_a.map { |status| status.locate { Quantity.count(status.text, 100..599) } },
          texts: keys["text"]&.items.to_a.map { |text| template(text, "") }
        )
      end

      #: (Node?) -> Array[Scenario::Capture]
      def captures(node)
        node&.pairs.to_a.map do |key, value|
          keys = value.fields(Scenario::Capture::SOURCES + %w[attr])
          source, second = keys.keys - %w[attr]
          value.fail!("a capture needs exactly one of #{Scenario::Capture::SOURCES.join(", ")}.") if source.nil? || second
          value.locate do
            Scenario::Capture.new(Scenario::Template.key(key.text), source, keys.fetch(source).text, keys["attr"]&.text)
          end
        end
      end

      #: (Node, String) -> Scenario::Template
      def template(node, name)
        node.fail!("the scenario holds more than #{MAX_VALUES} values. Send less.") if (@values += 1) > MAX_VALUES
        node.locate { @data.template(node.text, @captured, secret: @secrets.parameter?(name)) }
      end
    end
  end
end
