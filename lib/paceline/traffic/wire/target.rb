# frozen_string_literal: true

require "socket"
require "uri"

module Paceline
  module Wire
    # The server that load goes to, and the name that it is called by.
    class Target
      # Rails' allow_browser always accepts a user agent that is not a browser.
      HEADERS = {
        "User-Agent" => "Paceline/#{VERSION}",
        "Accept" => "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
        "Sec-Fetch-Site" => "same-origin"
      }.freeze #: Hash[String, String]

      # This satisfies force_ssl over plain loopback.
      FORWARDED = {"X-Forwarded-Proto" => "https"}.freeze #: Hash[String, String]

      UNSAFE_IN_URL = /[^\x21-\x7e]|["<>\\^`{|}]|%(?!\h{2})/n
      PLAIN_PATH = %r{\A/(?!/)[\w/.?=&+~-]*\z}

      attr_reader :address #: Addrinfo
      attr_reader :host #: String
      attr_reader :tls #: Tls?
      attr_reader :keep_alive #: bool

      # Cookies that every request carries, beside the user's own.
      attr_reader :cookie #: String?

      # True if Secure cookies are sent to it. Browsers trust loopback too.
      attr_reader :secure #: bool

      # True if each request names its endpoint, for a profiler inside the app.
      attr_accessor :labelled #: bool?

      # @rbs @headers: Hash[String, String]
      # @rbs @own_hosts: Array[String]
      # @rbs @own_port: Integer?
      # @rbs @layouts: Hash[Array[String], [String, Array[String], bool]]

      # `place` is an address, or a port on loopback. `aliases` are other names that
      # the app calls itself in links and redirects.
      #
      #: (Addrinfo | Integer, host: String, ?aliases: Array[String],
      #   ?headers: Hash[String, String], ?tls: Tls?, ?keep_alive: bool) -> void
      def initialize(place, host:, aliases: [], headers: FORWARDED, tls: nil, keep_alive: true)
        @address = place.is_a?(Integer) ? Addrinfo.tcp("127.0.0.1", place) : place
        @tls = tls
        @keep_alive = keep_alive
        all = {"Host" => host}.merge(HEADERS, keep_alive ? {} : {"Connection" => "close"}, headers)
        named = all.transform_keys(&:downcase)
        lines = all.to_h { |name, _| [name.downcase, "#{name}: #{named[name.downcase]}\r\n".b] }
        @headers = lines.except("cookie")
        @host = named.fetch("host")
        @cookie = named["cookie"]&.b
        forwarded = named["x-forwarded-proto"] == "https"
        @secure = forwarded || !tls.nil? || address.ipv4_loopback? || address.ipv6_loopback?
        aliases |= ["127.0.0.1", "localhost"] if place.is_a?(Integer)
        @own_hosts = [host, @host, *aliases].map { |name| name.downcase.sub(/:\d+\z/, "") }
        # A link to another port leads to another server, unless we act as the app's proxy.
        @own_port = (address.ip_port unless forwarded || @host != host)
        @layouts = {}
      end

      # Takes the names of a request's own headers. Returns the text of the target's other
      # headers, the names to send, and whether to send cookies. If a name is given in two
      # letter cases, the later one wins. Content-Length is always computed.
      #
      #: (Array[String]) -> [String, Array[String], bool]
      def layout(names)
        @layouts[names] ||= begin
          own = names.to_h { |name| [name.downcase, name] }.except("content-length")
          [@headers.except(*own.keys).values.join.b, own.values, !own.key?("cookie")]
        end
      end

      # The path on this server that a link on the page `from` leads to, or nil if
      # it leads elsewhere.
      #
      #: (String, String) -> String?
      def path_of(link, from)
        return link if link.ascii_only? && link.match?(PLAIN_PATH)

        link = escape(link)
        return link if link.start_with?("/") && !link.start_with?("//")

        uri = URI.join(url_of(from), link.gsub("[", "%5B").gsub("]", "%5D"))
        return unless uri.is_a?(URI::HTTP) && @own_hosts.include?(uri.host.to_s.downcase)
        return if @own_port && uri.port != @own_port

        link.empty? ? from : uri.request_uri
      rescue URI::Error
        nil
      end

      private

      # Also drops the fragment.
      #
      #: (String) -> String
      def escape(link)
        bytes = link.b.strip.sub(/#.*/mn, "")
        escaped = bytes.gsub(UNSAFE_IN_URL) { |byte| format("%%%02X", byte.ord) }
        Utf8.from(escaped)
      end

      #: (String) -> String
      def url_of(path)
        scheme = (@own_port && !tls) ? "http" : "https"
        "#{scheme}://#{host}#{path.sub(/\?.*/, "")}"
      end
    end
  end
end
