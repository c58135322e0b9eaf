# frozen_string_literal: true

require "json"

module Paceline
  module Init
    module Har
      # One request of a HAR file, with its response. Tools differ in what they
      # write, so anything may be missing or of another type.
      class Entry
        URL = %r{\Ahttps?://(?:[^/?#]*@)?([^/?#]+)([^?#]*)(?:\?([^#]*))?}i
        ASSET_TYPE = %r{\A(image|font|audio|video)/|css|javascript|font-|wasm|event-stream}
        ASSET_KINDS = %w[image font script stylesheet media manifest websocket eventsource ping].freeze #: Array[String]

        attr_reader :host #: String
        attr_reader :path #: String
        attr_reader :query #: String

        # The requests that its redirects led to.
        attr_reader :followers #: Array[Entry]

        # @rbs @raw: untyped
        # @rbs @body: Body?
        # @rbs @forms: Forms?

        #: (untyped) -> void
        def initialize(raw)
          @raw = raw
          host, path, query = string("request", "url").strip.match(URL)&.captures
          @host = host.to_s.downcase.sub(/:(80|443)\z/, "")
          @path = "/#{path.to_s.sub(%r{\A/+}, "")}"
          @query = query.to_s
          @followers = []
        end

        #: () -> String
        def verb = string("request", "method").strip.upcase

        # The verb that Rails acts on.
        #
        #: () -> String
        def intent = (body.fields.assoc("_method")&.last || verb).upcase

        #: () -> bool
        def read? = Wire::Request::READS.include?(verb)

        #: () -> Integer
        def status = string("response", "status").to_i

        #: () -> String
        def started = string("startedDateTime")

        #: () -> String
        def target = query.empty? ? path : "#{path}?#{query}"

        # Where the redirects ended.
        #
        #: () -> Entry
        def last = followers.last || self

        #: (?String) -> Array[[String, String]]
        def headers(side = "request") = pairs(side, "headers")

        #: (String, ?String) -> String?
        def header(name, side = "request") = headers(side).find { |other, _| other.casecmp?(name) }&.last

        #: () -> Array[[String, String]]
        def cookies
          sent = header("cookie").to_s.split(/;\s*/).map { |cookie| cookie.partition("=").values_at(0, 2) } #: untyped
          sent + pairs("request", "cookies") + pairs("response", "cookies")
        end

        #: () -> Body
        def body
          @body ||= Body.new(header("content-type") || string("request", "postData", "mimeType"),
            string("request", "postData", "text"), list("request", "postData", "params"))
        end

        # The host and the target that it redirects to.
        #
        #: () -> [String, String]?
        def redirect
          return unless Scenario::Visit::REDIRECTS.include?(status)

          link = header("location", "response") || string("response", "redirectURL")
          link = "http:#{link}" if link.start_with?("//")
          link = "http://#{host}#{path[%r{.*/}] unless link.start_with?("/")}#{link}" unless link.match?(URL)
          Entry.new({"request" => {"url" => link}}).then { |there| [there.host, there.target] }
        end

        #: () -> String
        def type = (header("content-type", "response") || string("response", "content", "mimeType")).downcase

        #: () -> bool
        def html? = type.include?("text/html") || (status == 304 && header("accept").to_s.include?("text/html"))

        # Rails answers a remote form with JavaScript, which is no asset.
        #
        #: () -> bool
        def asset?
          return false if !read? && string("_resourceType") != "ping"

          path.match?(Caution::ASSET) || ASSET_KINDS.include?(string("_resourceType")) ||
            (type.match?(ASSET_TYPE) && !header("x-requested-with"))
        end

        # The response's body, if it was saved.
        #
        #: () -> String
        def text
          text = string("response", "content", "text")
          return text unless string("response", "content", "encoding") == "base64"

          Utf8.scrub(text.unpack1("m").to_s)
        end

        #: () -> Forms
        def forms = (@forms ||= Forms.new(text))

        private

        #: (*String) -> untyped
        def at(*keys) = keys.reduce(@raw) { |tree, key| tree[key] if tree.is_a?(Hash) }

        #: (*String) -> String
        def string(*keys) = at(*keys).to_s.scrub

        #: (*String) -> Array[Hash[String, untyped]]
        def list(*keys) = Array(at(*keys)).grep(Hash)

        #: (*String) -> Array[[String, String]]
        def pairs(*keys) = list(*keys).map { |pair| [pair["name"].to_s.scrub, pair["value"].to_s.scrub] }
      end
    end
  end
end
