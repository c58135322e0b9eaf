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

      # With one of these, the app sees another address than the one that we know.
      FORWARDS_HOST = /\A(forwarded|x-forwarded-(host|port|scheme|ssl))\z/i

      UNSAFE_IN_URL = /[^\x21-\x7e]|["<>\\^`{|}]|%(?!\h{2})/n
      PLAIN_PATH = %r{\A/(?!/)[\w/.?=&+~-]*\z}

      attr_reader :address #: Addrinfo
      attr_reader :host #: String
      attr_reader :hosts #: Hosts
      attr_reader :tls #: Tls?
      attr_reader :keep_alive #: bool

      # Cookies that every request carries, beside the user's own.
      attr_reader :cookie #: String?

      # True if Secure cookies are sent to it. Browsers trust loopback too.
      attr_reader :secure #: bool

      # True if each request names its endpoint, for a profiler inside the app.
      attr_accessor :labelled #: bool?

      # What the probe wants to see before it runs a snippet, a job or a test.
      attr_accessor :call_key #: String?

      # @rbs @headers: Hash[String, String]
      # @rbs @scheme: String
      # @rbs @forwards_host: bool
      # @rbs @origin: String
      # @rbs @own_port: Integer?
      # @rbs @layouts: Hash[Array[String], [String, Array[String], bool]]

      # `place` is an address, or a port on loopback. `aliases` are other names that
      # the app calls itself in links and redirects. `domains` are other hosts that it serves.
      #
      #: (Addrinfo | Integer, host: String, ?aliases: Array[String], ?domains: Array[String],
      #   ?headers: Hash[String, String], ?tls: Tls?, ?keep_alive: bool) -> void
      def initialize(place, host:, aliases: [], domains: [], headers: FORWARDED, tls: nil,
        keep_alive: true)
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
        @hosts = own_hosts([host, *aliases], domains, booted: place.is_a?(Integer))
        @scheme = (forwarded || tls) ? "https" : "http"
        @origin = origin(@host)
        @forwards_host = named.keys.any?(FORWARDS_HOST)
        # A link to another port leads to another server, unless we act as the app's proxy.
        @own_port = (address.ip_port unless forwarded || @host != host)
        @layouts = {}
      end

      #: () -> bool
      def forwards_host? = @forwards_host

      # The scheme and the host, as the app sees them.
      #
      #: (String?) -> String
      def origin(host)
        return @origin unless host

        "#{@scheme}://#{host.delete_suffix((@scheme == "https") ? ":443" : ":80")}"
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

      # Where a link on the page `from` leads, or nil if that is not in the app.
      #
      #: (String, Url) -> Url?
      def resolve(link, from)
        return Url.new(from.host, link) if link.ascii_only? && link.match?(PLAIN_PATH)

        link = escape(link)
        return from if link.empty?
        return Url.new(from.host, link) if link.start_with?("/") && !link.start_with?("//")

        uri = URI.join(url_of(from), link.gsub("[", "%5B").gsub("]", "%5D"))
        return unless uri.is_a?(URI::HTTP)
        return if @own_port && uri.port != @own_port

        url_on(uri.host.to_s.downcase, uri.request_uri, from.host)
      rescue URI::Error
        nil
      end

      # The path that a link on the page `from` leads to, or nil if it leaves the main host.
      #
      #: (String, String) -> String?
      def path_of(link, from)
        url = resolve(link, Url.new(nil, from))
        url.path if url && url.host.nil?
      end

      private

      # Subdomains of a server that was already running are often other servers.
      #
      #: (Array[String], Array[String], booted: bool) -> Hosts
      def own_hosts(aliases, domains, booted:)
        return Hosts.new(host, aliases: aliases, domains: domains) unless booted

        Hosts.new(host, aliases: aliases + %w[127.0.0.1 localhost],
          domains: [host.delete_prefix("www."), *domains])
      end

      # A user on the main host stays there when a link has an alias, and so keeps their cookies.
      #
      #: (String, String, String?) -> Url?
      def url_on(name, path, current)
        stays = current ? name == Hosts.name_of(current) : hosts.alias?(name)
        return Url.new(current, path) if stays

        Url.new(hosts.header(name), path) if hosts.own?(name)
      end

      # Also drops the fragment.
      #
      #: (String) -> String
      def escape(link)
        bytes = link.b.strip.sub(/#.*/mn, "")
        escaped = bytes.gsub(UNSAFE_IN_URL) { |byte| format("%%%02X", byte.ord) }
        Utf8.from(escaped)
      end

      #: (Url) -> String
      def url_of(url)
        scheme = (@own_port && !tls) ? "http" : "https"
        "#{scheme}://#{url.host || host}#{url.path.sub(/\?.*/, "")}"
      end
    end
  end
end
