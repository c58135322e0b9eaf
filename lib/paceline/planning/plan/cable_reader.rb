# frozen_string_literal: true

module Paceline
  module Plan
    # Reads the steps `subscribe` and `perform`, and a step's `receive`.
    class CableReader
      KEYS = {
        "subscribe" => %w[subscribe with subscribers path headers],
        "perform" => %w[perform with receive capture]
      }.freeze #: Hash[String, Array[String]]
      RECEIVE_KEYS = %w[text json].freeze #: Array[String]

      # Each needs a port of its own.
      SUBSCRIBERS = 1..20_000 #: Range[Integer]

      # @rbs @steps: StepReader
      # @rbs @endpoints: EndpointNames
      # @rbs @secrets: Secrets
      # @rbs @action: String
      # @rbs @signing_in: bool
      # @rbs @subscribed: Cable::SubscribeStep?

      # One reader reads the steps of one action, in their order.
      #
      #: (StepReader, EndpointNames, Secrets, String, signing_in: bool) -> void
      def initialize(steps, endpoints, secrets, action, signing_in:)
        @steps = steps
        @endpoints = endpoints
        @secrets = secrets
        @action = action
        @signing_in = signing_in
      end

      # The block reads a step of any other kind.
      #
      #: (Node) { () -> Scenario::Step } -> Scenario::Step
      def read(node)
        given = node.entries.transform_keys { |key| key.strip.downcase }
        return subscribe(node) if given.key?("subscribe")
        return perform(node) if given.key?("perform")

        wanted = given["receive"]
        return yield unless wanted

        check_receive(node, given)
        step = yield
        name = "the wait for #{quote(wanted)}"
        endpoint = node.locate { @endpoints.add_part(step.endpoint, "received") }
        step.receiving(Cable::Receipt.new(name, endpoint, expectation(wanted)))
      end

      private

      #: (Node) -> Cable::SubscribeStep
      def subscribe(node)
        if @signing_in
          node.fail!("a sign-in cannot subscribe.", remedy: "Move the step into an action.")
        end

        keys = node.fields(KEYS.fetch("subscribe"))
        channel = keys.fetch("subscribe")
        count = keys["subscribers"]
        @subscribed = Cable::SubscribeStep.new(
          channel: name(channel, "a channel, like `ChatChannel`, or `turbo`"),
          parameters: parameters(keys["with"]),
          endpoint: endpoint("subscribe", channel),
          subscribers: count ? count.locate { Quantity.count(count.text, SUBSCRIBERS) } : 1,
          path: path(keys["path"]),
          headers: @steps.headers(keys["headers"])
        )
      end

      #: (Node) -> Cable::PerformStep
      def perform(node)
        keys = node.fields(KEYS.fetch("perform"))
        check_subscribed(node, "perform")
        action = keys.fetch("perform")
        wanted = keys.fetch("receive") do
          node.fail!("Action Cable does not answer a `perform`, so there is nothing to time.",
            remedy: "Add `receive:` with a text of the message that it causes.")
        end
        reply = Cable::Receipt.new("perform #{quote(action)}", endpoint("perform", action),
          expectation(wanted))
        Cable::PerformStep.new(name(action, "an action of the channel, like `speak`"),
          parameters(keys["with"]), reply, @steps.captures(keys["capture"]))
      end

      #: (Node, Hash[String, Node]) -> void
      def check_receive(node, given)
        if given.size == 1
          node.fail!("`receive` belongs to the step that causes the message.",
            remedy: "Remove the `- ` before it.")
        end

        check_subscribed(node, "receive")
      end

      #: (Node, String) -> void
      def check_subscribed(node, key)
        return if @subscribed

        node.fail!("`#{key}` needs a subscription.",
          remedy: "Put a step like `- subscribe: ChatChannel` before it, in the same action.")
      end

      #: (Node, String) -> Scenario::Template
      def name(node, wanted)
        node.fail!("this is empty.", remedy: "Name #{wanted}.") if node.text.strip.empty?

        @steps.template(node, "")
      end

      #: (String, Node) -> Integer
      def endpoint(verb, node)
        prefix = "#{@action}: #{verb} "
        node.locate { @endpoints.add_step(prefix + node.text, prefix + @secrets.scrub(node.text)) }
      end

      #: (Node) -> String
      def quote(node) = (node.map? || node.list?) ? "its message" : "`#{@secrets.scrub(node.text)}`"

      #: (Node?) -> Scenario::JsonTemplate
      def parameters(node)
        entries = node&.entries.to_h #: Hash[String, Node]
        Scenario::JsonTemplate.new(entries.to_h { |key, value| [key, @steps.tree(value, key)] })
      end

      #: (Node?) -> Scenario::Template?
      def path(node)
        return unless node
        return @steps.template(node, "") if node.text.start_with?("/", "{{")

        node.fail!("this is not a path.",
          remedy: "Leave out the host and start with /, as in /cable.")
      end

      #: (Node) -> Scenario::Expectation
      def expectation(node)
        keys = node.map? ? node.fields(RECEIVE_KEYS) : {"text" => node}
        texts = keys["text"]&.items.to_a.reject { |text| text.text.empty? }
        json = @steps.json_check(keys["json"])
        if texts.empty? && !json
          node.fail!("`receive` is empty, so any message would do.",
            remedy: "Give a text that the message holds, in quotes if it starts with #.")
        end

        Scenario::Expectation.new(texts: texts.map { |text| @steps.template(text, "") }, json: json)
      end
    end
  end
end
