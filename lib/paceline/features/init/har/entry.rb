# frozen_string_literal: true

module Paceline
  module Init
    module Har
      # One request of a HAR file, with its response. Tools differ in what they
      # write, so anything may be missing or of another type.
      class Entry
        URL = %r{\Ahttps?://(?:[^/?#]*@)?([^/?#]+)([^?#]*)(?:\?([^#]*))?}i
        ASSET_TYPE = %r{\A(image|font|audio|video)/|css|javascript|font-|wasm|event-stream}
        ASSET_KINDS = %w[
          image font script stylesheet media manifest websocket eventsource ping
        ].freeze #: Array[String]

        attr_reader :host #: String
        attr_reader :path #: String
        attr_reader :query #: String

        # The requests that its redirects led to.
        attr_reader :redirects #: Array[Entry]

        # @rbs @raw: untyped
        # @rbs @body: Body?
        # @rbs @forms: Forms?

        # A request that was not recorded, of which only the URL is known.
        #
        #: (String?) -> Entry
        def self.for_url(url) = new({"request" => {"url" => url}})

        #: (untyped) -> void
        def initialize(raw)
          @raw = raw
          host, path, query = string("request", "url").strip.match(URL)&.captures
          @host = host.to_s.downcase.sub(/:(80|443)\z/, "")
          @path = "/#{path.to_s.sub(%r{\A/+}, "")}"
          @query = query.to_s
          @redirects = []
        end

        #: () -> String
        def verb = string("request", "method").strip.upcase

        # The verb that Rails acts on.
        #
        #: () -> String
        def rails_verb = (body.fields.assoc("_method")&.last || verb).upcase

        #: () -> bool
        def read? = Wire::Request::READS.include?(verb)

        #: () -> bool
        def sign_out?
          path.match?(Safety::SIGN_OUT) || (rails_verb == "DELETE" && path.match?(Safety::SIGN_IN))
        end

        #: () -> Integer
        def status = string("response", "status").to_i

        #: () -> String
        def started = string("startedDateTime")

        #: () -> String
        def target = query.empty? ? path : "#{path}?#{query}"

        # Where the redirects ended.
        #
        #: () -> Entry
        def last = redirects.last || self

        #: (?String) -> Array[[String, String]]
        def headers(side = "request") = pairs(side, "headers")

        #: (String, ?String) -> String?
        def header(name, side = "request")
          headers(side).find { |other, _| other.casecmp?(name) }&.last
        end

        #: () -> Array[[String, String]]
        def cookies
          sent = header("cookie").to_s.split(/;\s*/).map do |cookie|
            name, _, value = cookie.partition("=")
            [name, value] #: [String, String]
          end
          sent + pairs("request", "cookies") + pairs("response", "cookies")
        end

        #: () -> Body
        def body
          @body ||= Body.new(
            header("content-type") || string("request", "postData", "mimeType"),
            string("request", "postData", "text"), list("request", "postData", "params")
          )
        end

        # Where the response redirects to, if it does.
        #
        #: () -> Entry?
        def location
          return unless Scenario::Visit::REDIRECTS.include?(status)

          link = header("location", "response") || string("response", "redirectURL")
          link = "http:#{link}" if link.start_with?("//")
          return Entry.for_url(link) if link.match?(URL)

          folder = path[%r{.*/}] unless link.start_with?("/")
          Entry.for_url("http://#{host}#{folder}#{link}")
        end

        #: () -> String
        def type
          declared = header("content-type", "response")
          (declared || string("response", "content", "mimeType")).downcase
        end

        #: () -> bool
        def html?
          return true if type.include?("text/html")

          status == 304 && header("accept").to_s.include?("text/html")
        end

        # Rails answers a remote form with JavaScript, which is not an asset.
        #
        #: () -> bool
        def asset?
          return false if !read? && string("_resourceType") != "ping"

          path.match?(Safety::ASSET) || ASSET_KINDS.include?(string("_resourceType")) ||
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
        def forms = (@forms ||= Forms.new(Forms.parse(text)))

        private

        #: (*String) -> untyped
        def at(*keys) = keys.reduce(@raw) { |tree, key| tree[key] if tree.is_a?(Hash) }

        #: (*String) -> String
        def string(*keys) = at(*keys).to_s.scrub

        #: (*String) -> Array[Hash[String, untyped]]
        def list(*keys) = Array(at(*keys)).grep(Hash)

        #: (*String) -> Array[[String, String]]
        def pairs(*keys)
          list(*keys).map { |pair| [pair["name"].to_s.scrub, pair["value"].to_s.scrub] }
        end
      end
    end
  end
end
