# frozen_string_literal: true

require "json"

module Paceline
  module Cable
    # Subscribes to a channel, or to the Turbo streams of the last page.
    class SubscribeStep < Step
      TURBO = "turbo"
      USUAL_PATH = "/cable"

      attr_reader :subscribers #: Integer

      # @rbs @path: Scenario::Template?

      #: (channel: Scenario::Template, parameters: Scenario::JsonTemplate, endpoint: Integer,
      #   subscribers: Integer, path: Scenario::Template?,
      #   headers: Hash[String, Scenario::Template]) -> void
      def initialize(channel:, parameters:, endpoint:, subscribers:, path:, headers:)
        @subscribers = subscribers
        @path = path
        super(verb: "subscribe", target: channel, endpoint: endpoint, json: parameters,
              headers: headers)
      end

      #: () -> bool
      def turbo? = target.to_s.casecmp?(TURBO) == true

      #: (Audience, Scenario::User, Scenario::Draws, Scenario::Page?) -> Task
      def task(audience, user, draws, page)
        channels = turbo? ? turbo_channels(page) : [{"channel" => target.text(draws)}]
        identifiers = channels.map { |channel| JSON.generate(channel.merge(parameters(draws))) }
        from = Wire::Url.new(page ? page.address.host : user.host, "/")
        address = user.resolve(@path&.url(draws) || path_on(page), from)
        subscription = Subscription.new(user, address, headers(draws), identifiers.uniq)
        Join.new(audience, subscription, subscribers)
      end

      private

      # `action_cable_meta_tag` may name production's host, and only its path is used.
      #
      #: (Scenario::Page?) -> String
      def path_on(page)
        tag = page.element("meta[name=action-cable-url]") if page&.text&.include?("action-cable-url")
        return USUAL_PATH unless tag

        "/#{tag["content"].to_s.sub(%r{\A(\w+:)?//[^/?]*}, "").sub(%r{\A/+}, "")}"
      end

      # As Turbo's own script reads them.
      #
      #: (Scenario::Page?) -> Array[Hash[String, String]]
      def turbo_channels(page)
        sources = page&.document&.css("turbo-cable-stream-source").to_a
        if sources.empty?
          raise Wire::Failure.new("#{page&.path || "the action"} has no Turbo stream",
            advice: "put a `get` of a page with `turbo_stream_from` before the `subscribe`")
        end

        sources.map do |source|
          names = source.keys.grep(/\A(channel\z|signed-stream-name\z|data-)/)
          names.to_h { |name| [name.delete_prefix("data-").tr("-", "_"), source[name].to_s] }
        end
      end
    end
  end
end
