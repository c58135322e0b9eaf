# frozen_string_literal: true

module Paceline
  module Plan
    # Reads a scenario's steps.
    class StepReader
      VERBS = %w[get post put patch delete head submit].freeze #: Array[String]
      KEYS = [
        *VERBS, "with", "json", "files", "headers", "expect", "capture", "host", "frames",
        "receive"
      ].freeze #: Array[String]
      EXPECT_KEYS = %w[status text json].freeze #: Array[String]
      MAX_VALUES = 100_000

      attr_reader :hosts #: HostReader

      # @rbs @data: DataReader
      # @rbs @endpoints: EndpointNames
      # @rbs @calls: CallReader
      # @rbs @secrets: Secrets
      # @rbs @captured: Array[String]
      # @rbs @shared: Hash[String, Node]
      # @rbs @signing_in: bool
      # @rbs @values: Integer
      # @rbs @leaves: Integer

      #: (DataReader, Secrets) -> void
      def initialize(data, secrets)
        @data = data
        @secrets = secrets
        @endpoints = EndpointNames.new
        @calls = CallReader.new(data, @endpoints, secrets)
        @hosts = HostReader.new(data)
        @captured = []
        @shared = {}
        @signing_in = false
        @values = @leaves = 0
      end

      #: () -> Array[String]
      def endpoints = @endpoints.names

      #: () -> Hash[String, String]
      def unmasked = @endpoints.unmasked

      # `captured` are the names of the values that exist before the first step. `shared` has the
      # keys that the scenario gives for all steps.
      #
      #: (Node, String, Array[String], Hash[String, Node], ?signing_in: bool)
      #   -> Array[Scenario::Step]
      def read(node, action, captured, shared, signing_in: false)
        if node.items.empty?
          node.fail!("`#{action}` has no steps.", remedy: "Add a line like `- get: /`.")
        end

        @captured = captured.dup
        @shared = shared
        @signing_in = signing_in
        cable = CableReader.new(self, @endpoints, @secrets, action, signing_in: signing_in)
        node.items.map do |item|
          step = cable.read(item) { step(item, action) }
          @captured.concat(step.captures.map(&:name))
          step
        end
      end

      # The step for a --path.
      #
      #: (String, Array[String], Hash[String, Node]) -> Scenario::Step
      def get(path, captured, shared)
        @captured = captured
        @shared = shared
        @signing_in = false
        path = "/#{path}" unless path.match?(%r{\A(/|\w+://)})
        typed = "GET #{path}"
        endpoint = InputError.about("--path") do
          @endpoints.add_step(typed, "GET #{@secrets.path(path)}")
        end
        Scenario::Step.new(
          verb: "get",
          target: InputError.about("--path") { target("get", path) },
          endpoint: endpoint,
          frames: frames(nil, endpoint),
          headers: headers(nil),
          expectation: expectation(nil, Scenario::Graphql.detect(path, "", ""))
        )
      end

      # The readers of other kinds of step use the methods from here to `private`.

      #: (Node, String) -> Scenario::Template
      def template(node, name)
        check_size(node, @values += 1)
        node.locate { @data.template(node.text, @captured, secret: @secrets.parameter?(name)) }
      end

      #: (Node, String) -> Scenario::JsonTemplate::tree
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

      # A step's header replaces the scenario's. If it is empty, neither is sent.
      #
      #: (Node?) -> Hash[String, Scenario::Template]
      def headers(node)
        own = node&.pairs.to_a
        shared = @shared["headers"]&.pairs.to_a.reject { |_, value| too_early?(value) }
        replaced, kept = shared.partition { |key, _| names_header?(own, key) }
        own = own.reject { |key, value| value.blank? && names_header?(replaced, key) }
        read_headers(kept + own)
      end

      #: (Node?) -> Scenario::JsonCheck?
      def json_check(node)
        return if node.nil? || node.items.empty?

        if node.list? && node.items.any? { |item| item.map? || item.list? }
          node.fail!("a list under `json` names paths that must exist.",
            remedy: 'For a response that is a list, write a map like { "[0].id": 1 }.')
        end
        Scenario::JsonCheck.new(Scenario::JsonTemplate.new(tree(node, "")))
      end

      #: (Node?) -> Array[Scenario::Capture]
      def captures(node) = node&.pairs.to_a.map { |key, value| capture(key.text, value) }

      private

      #: (Node, String) -> Scenario::Step
      def step(node, action)
        return call(node, action) if CallReader.reads?(node)

        keys = node.fields(KEYS + CallReader::KINDS + CableReader::KEYS.keys)
        verb = read_verb(node, keys)
        check_body(node, keys, verb)
        where = keys.fetch(verb)
        json = keys["json"]
        graphql = graphql(where.text, json || keys["with"]) unless verb == "submit"
        target = where.locate { target(verb, where.text) }
        endpoint = node.locate { step_endpoint(action, verb, where.text, graphql&.name) }
        Scenario::Step.new(
          verb: verb,
          target: target,
          endpoint: endpoint,
          frames: frames(keys["frames"], endpoint),
          host: @hosts.read(keys["host"], @captured),
          with: fields(keys["with"]),
          json: (Scenario::JsonTemplate.new(tree(json, "")) if json),
          headers: headers(keys["headers"]),
          expectation: expectation(keys["expect"], graphql),
          captures: captures(keys["capture"]),
          files: uploads(keys["files"])
        )
      end

      # The scenario's own `expect` is for pages.
      #
      #: (Node, String) -> Scenario::Call
      def call(node, action)
        keys = node.fields(CallReader::KEYS)
        args = keys["args"]&.items.to_a.map { |item| tree(item, "") }
        @calls.read(node, action, @captured, args: args, captures: captures(keys["capture"]),
          expectation: expectation(keys["expect"], nil, nil))
      end

      #: (Node, Hash[String, Node]) -> String
      def read_verb(node, keys)
        verb, second = keys.keys & VERBS
        return verb if verb && !second

        node.fail!("a step needs exactly one of #{VERBS.join(", ")}.",
          remedy: "Start each step with `- `.")
      end

      #: (Node, Hash[String, Node], String) -> void
      def check_body(node, keys, verb)
        if keys["host"] && verb == "submit"
          node.fail!("a form says where it is sent.",
            remedy: "Put `host` on the step that gets its page.")
        elsif keys["json"] && keys["with"]
          node.fail!("a step cannot send both `with` and `json`.", remedy: "Keep one.")
        elsif keys["json"] && %w[get head submit].include?(verb)
          node.fail!("`json` goes with post, put, patch or delete.", remedy: "Use `with` here.")
        elsif keys["files"] && (keys["json"] || %w[get head].include?(verb))
          node.fail!("`files` goes with post, put, patch or submit, and not with `json`.",
            remedy: "Use `with` for the other fields.")
        end
      end

      #: (String, String) -> Scenario::Template
      def target(verb, text)
        if verb == "submit"
          Scenario::Page.check_selector(text.gsub(Scenario::Template::PLACEHOLDER, "x"))
        elsif !text.start_with?("/", "{{")
          raise InputError.new("`#{text}` is not a path.", code: :bad_value,
            remedy: "Leave out the host and start with /, as in /issues.")
        end
        @data.template(text, @captured)
      end

      # In a batch, the first operation gives the name.
      #
      #: (String, Node?) -> Scenario::Graphql?
      def graphql(path, body)
        first = body&.items&.first
        entries = first&.map? ? first.entries : {} #: Hash[String, Node]
        texts = entries.reject { |_, value| value.map? || value.list? }.transform_values(&:text)
        Scenario::Graphql.detect(path, texts["query"].to_s, texts["operationName"].to_s)
      end

      #: (String, String, String, String?) -> Integer
      def step_endpoint(action, verb, text, operation)
        submit = verb == "submit"
        shown = submit ? @secrets.scrub(text) : @secrets.path(text)
        prefix = "#{action}: #{submit ? verb : verb.upcase} "
        suffix = operation ? " [#{operation}]" : ""
        @endpoints.add_step(prefix + text + suffix, prefix + shown + suffix)
      end

      #: (Node?, Integer) -> Scenario::FrameChoice?
      def frames(own, step)
        node = own || @shared["frames"]
        ids = frame_ids(node) if node
        return Scenario::FrameChoice.new(@endpoints.add_part(step, "frames")) unless node && ids
        return if ids.empty?

        endpoints = node.locate { ids.to_h { |id| [id, @endpoints.add_part(step, "frame #{id}")] } }
        Scenario::FrameChoice.new(endpoints)
      end

      # Nil for all frames.
      #
      #: (Node) -> Array[String]?
      def frame_ids(node)
        return node.items.map { |item| item.text.strip.delete_prefix("#") }.uniq if node.list?

        case node.text.strip.downcase
        when "all", "yes", "true", "on" then nil
        when "none", "no", "false", "off" then []
        else
          node.fail!("`frames` cannot be `#{node.text}`.",
            remedy: "Write all, none, or a list of ids like [sidebar, comment_*].")
        end
      end

      #: (Node?) -> Array[[String, Scenario::Template]]
      def fields(node)
        node ? leaves(node, nil).map { |name, leaf| [name, template(leaf, name)] } : []
      end

      #: (Node?) -> Array[[String, Scenario::Upload]]
      def uploads(node)
        return [] unless node

        leaves(node, nil).map do |name, leaf|
          [name, leaf.locate { Scenario::Upload.read(File.expand_path(leaf.text, leaf.folder)) }]
        end
      end

      # Nested keys become Rails' bracketed names. In a list of maps, a name may repeat.
      #
      #: (Node, String?) -> Array[[String, Node]]
      def leaves(node, name)
        if node.list?
          item_name = "#{name.delete_suffix("[]")}[]" if name
          node.items.flat_map { |item| leaves(item, item_name) }
        elsif name.nil? || node.map?
          node.entries.flat_map { |key, value| leaves(value, name ? "#{name}[#{key}]" : key) }
        else
          check_size(node, @leaves += 1)
          [[name, node]]
        end
      end

      #: (Array[[Node, Node]], Node) -> bool
      def names_header?(pairs, name) = pairs.any? { |key, _| key.text.casecmp?(name.text) }

      # True for a header that needs a value which the sign-in has not captured yet.
      #
      #: (Node) -> bool
      def too_early?(value)
        return false unless @signing_in

        placeholders = value.locate { Scenario::Template.new(value.text) }.placeholders
        placeholders.any? { |used| !@captured.include?(used.name) && !@data.defines?(used) }
      end

      #: (Array[[Node, Node]]) -> Hash[String, Scenario::Template]
      def read_headers(pairs)
        pairs.to_h do |key, value|
          unless key.text.match?(Wire::Request::TOKEN)
            key.fail!("`#{key.text}` is no header name.", remedy: "Use letters, digits and dashes.")
          end
          harmless = value.text.include?("{{") || Harmless.value?(value.text)
          @secrets.header(key.text, value.text) unless harmless
          [key.text, template(value, key.text)]
        end
      end

      # A key of the step's `expect` replaces that key of the scenario's.
      #
      #: (Node?, Scenario::Graphql?, ?Node?) -> Scenario::Expectation
      def expectation(node, graphql, shared = @shared["expect"])
        keys = [shared, node].compact.flat_map { _1.fields(EXPECT_KEYS).to_a }.to_h
        name, blank = keys.find { |_, value| value.blank? }
        blank&.fail!("`#{name}` is empty, so it would check nothing.",
          remedy: "Put quotes round a value that starts with #.")
        statuses = keys["status"]&.items.to_a.map do |status|
          status.locate { Quantity.count(status.text, 100..599) }
        end
        texts = keys["text"]&.items.to_a.map { |text| template(text, "") }
        Scenario::Expectation.new(statuses: statuses, texts: texts,
          json: json_check(keys["json"]), graphql: graphql)
      end

      #: (String, Node) -> Scenario::Capture
      def capture(name, node)
        sources = Scenario::Capture::SOURCES
        keys = node.fields(sources + %w[attr])
        source, second = keys.keys - %w[attr]
        node.fail!("a capture needs exactly one of #{sources.join(", ")}.") if source.nil? || second
        node.locate do
          query = keys.fetch(source).text
          Scenario::Capture.new(Scenario::Template.key(name), source, query, keys["attr"]&.text)
        end
      end

      #: (Node, Integer) -> void
      def check_size(node, count)
        return if count <= MAX_VALUES

        node.fail!("the scenario holds more than #{MAX_VALUES} values.", remedy: "Send less.")
      end
    end
  end
end
