# frozen_string_literal: true

require "uri"

module Paceline
  module Plan
    # A server that is already running: its URL, and how to talk to it. Credentials
    # go into headers and to the secrets' filter, and nowhere else.
    class Site
      URL = %r{\A(?<scheme>https?)://(?:(?<user>[^/?#]*)@)?(?<host>\[[\h:.]+\]|[\w.-]+)(?::(?<port>\d{1,5}))?(?<path>[/?][^#]*)?(?:\#|\z)}i
      LOOPBACK = /\A(127(\.(25[0-5]|2[0-4]\d|1?\d?\d)){3}|[0:]*:0{0,3}1)\z/
      PORTS = {"http" => 80, "https" => 443}.freeze #: Hash[String, Integer]

      attr_reader :hostname #: String
      attr_reader :port #: Integer

      # The host as the Host header has it.
      attr_reader :authority #: String

      # With its query; nil for the root.
      attr_reader :path #: String?
      attr_reader :headers #: Hash[String, String]
      attr_reader :insecure #: bool
      attr_reader :keep_alive #: bool

      # @rbs @scheme: String
      # @rbs @secrets: Secrets

      # Whether an argument is meant as a URL, where it could be a folder.
      #
      #: (String?) -> bool
      def self.url?(text) = !text.nil? && !File.directory?(text) && text.match?(%r{://|:\d+(/|\z)})

      #: (String?, Hash[String, untyped], Secrets) -> void
      def initialize(url, flags, secrets)
        @secrets = secrets
        @headers = {}
        read_url(url.to_s.strip)
        Array(flags["header"]).each { |line| read_header(line) }
        @insecure = flags["insecure"] == true
        @keep_alive = flags["keep_alive"] != false
        freeze
      end

      #: () -> bool
      def tls? = @scheme == "https"

      # Told from the name alone, so that not even a look-up leaves the machine unasked.
      #
      #: () -> bool
      def loopback? = local_name? || hostname.match?(LOOPBACK)

      #: () -> bool
      def local_name? = hostname.match?(/(\A|\.)localhost\z/)

      #: () -> String
      def to_s = "#{@scheme}://#{authority}"

      #: () -> Hash[String, untyped]
      def to_h = {"url" => to_s, "headers" => headers.keys, "keep_alive" => keep_alive, "insecure" => insecure}

      private

      # The complaint does not quote the URL, as it may hold a password.
      #
      #: (String) -> void
      def read_url(url)
        match = URL.match(url.include?("://") ? url : "http://#{url}")
        @scheme = match&.[](:scheme).to_s.downcase
        @port = (match&.[](:port) || PORTS[@scheme]).to_i
        unless match && port.between?(1, 65_535)
          raise InputError, "That is no HTTP or HTTPS URL. Name the server like http://127.0.0.1:3000/posts."
        end

        host = match[:host].to_s.downcase
        @hostname = host.delete("[]")
        @authority = (port == PORTS[@scheme]) ? host : "#{host}:#{port}"
        @path = match[:path]&.sub(/\A\?/, "/?")&.then { |found| found unless found == "/" }
        match[:user]&.then { |user| sign(user) }
      end

      #: (String) -> void
      def sign(credentials)
        name, _, password = credentials.partition(":").map { |part| URI.decode_www_form_component(part.gsub(/\+|%(?!\h\h)/, "+" => "%2B", "%" => "%25")) }
        @secrets.add((password.to_s.empty? ? name : password).to_s)
        read_header("Authorization: Basic #{["#{name}:#{password}"].pack("m0")}")
      end

      #: (String) -> void
      def read_header(line)
        name, colon, value = line.partition(":").map(&:strip)
        unless name&.match?(Wire::Request::TOKEN) && colon == ":" && value && !value.match?(/[\r\n\0]/)
          raise InputError, "--header: that is no header. Write it on one line, like \"Accept: application/json\"."
        end
        raise InputError, "--header: Paceline sets #{name} itself. Leave it out." if name.match?(/\A(content-length|transfer-encoding)\z/i)

        earlier = headers.keys.find { |other| other.casecmp?(name) }
        headers[earlier || name] = (earlier && name.casecmp?("cookie")) ? "#{headers[earlier]}; #{value}" : value
        @secrets.header(name, value)
      end
    end
  end
end
