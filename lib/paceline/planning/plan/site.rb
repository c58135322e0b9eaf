# frozen_string_literal: true

require "uri"

module Paceline
  module Plan
    # A server that is already running: its URL, and how to talk to it. Credentials
    # go into headers and to the secrets' filter, and nowhere else.
    class Site
      URL = %r{
        \A(?<scheme>https?)://(?:(?<user>[^/?\#]*)@)?
        (?<host>\[[\h:.]+\]|[\w.-]+)(?::(?<port>\d{1,5}))?
        (?<path>[/?][^\#]*)?(?:\#|\z)
      }ix
      LOOPBACK = /\A(127(\.(25[0-5]|2[0-4]\d|1?\d?\d)){3}|[0:]*:0{0,3}1)\z/
      PORTS = {"http" => 80, "https" => 443}.freeze #: Hash[String, Integer]

      attr_reader :hostname #: String
      attr_reader :port #: Integer

      # The host as the Host header has it.
      attr_reader :authority #: String

      # The path with its query, or nil for the root.
      attr_reader :path #: String?
      attr_reader :headers #: Hash[String, String]
      attr_reader :insecure #: bool
      attr_reader :keep_alive #: bool

      # @rbs @scheme: String
      # @rbs @secrets: Secrets

      # True if an argument that could be a folder is meant as a URL.
      #
      #: (String?) -> bool
      def self.url?(text) = !text.nil? && !File.directory?(text) && text.match?(%r{://|:\d+(/|\z)})

      #: (String?, flags, Secrets) -> void
      def initialize(url, flags, secrets)
        @secrets = secrets
        @headers = {}
        read_url(url.to_s.strip)
        Array(flags["header"]).each { |line| read_header(line) }
        @headers.freeze
        @insecure = flags["insecure"] == true
        @keep_alive = flags["keep_alive"] != false
        freeze
      end

      #: () -> bool
      def tls? = @scheme == "https"

      # Decided from the name alone: even a DNS look-up would leave the machine.
      #
      #: () -> bool
      def loopback? = local_name? || hostname.match?(LOOPBACK)

      #: () -> bool
      def local_name? = hostname.match?(/(\A|\.)localhost\z/)

      #: () -> String
      def to_s = "#{@scheme}://#{authority}"

      #: () -> Hash[String, untyped]
      def to_h
        {"url" => to_s, "headers" => headers.keys, "keep_alive" => keep_alive,
         "insecure" => insecure}
      end

      private

      # The error does not quote the URL, because it may hold a password.
      #
      #: (String) -> void
      def read_url(url)
        match = URL.match(url.include?("://") ? url : "http://#{url}")
        @scheme = match&.[](:scheme).to_s.downcase
        @port = (match&.[](:port) || PORTS[@scheme]).to_i
        unless match && port.between?(1, 65_535)
          raise InputError.new("That is no HTTP or HTTPS URL.", code: :bad_value,
            remedy: "Name the server like http://127.0.0.1:3000/posts.")
        end

        host = match[:host].to_s.downcase
        @hostname = host.delete("[]")
        @authority = (port == PORTS[@scheme]) ? host : "#{host}:#{port}"
        path = match[:path]&.sub(/\A\?/, "/?")
        @path = (path unless path == "/")
        read_credentials(match[:user].to_s) if match[:user]
      end

      #: (String) -> void
      def read_credentials(credentials)
        name, _, password = credentials.partition(":").map { |part| unescape(part) }
        @secrets.add((password.to_s.empty? ? name : password).to_s)
        read_header("Authorization: Basic #{["#{name}:#{password}"].pack("m0")}")
      end

      # A `+` and a lone `%` stay as they are.
      #
      #: (String) -> String
      def unescape(text)
        URI.decode_www_form_component(text.gsub(/\+|%(?!\h\h)/, "+" => "%2B", "%" => "%25"))
      end

      #: (String) -> void
      def read_header(line)
        name, colon, value = line.partition(":").map(&:strip)
        unless name&.match?(Wire::Request::TOKEN) && colon == ":" && value&.match?(/\A[^\r\n\0]*\z/)
          raise InputError.new("--header: that is no header.", code: :bad_value, flag: "--header",
            remedy: 'Write it on one line, like "Accept: application/json".')
        end
        if name.match?(/\A(content-length|transfer-encoding)\z/i)
          raise InputError.new("--header: Paceline sets #{name} itself.", code: :bad_value,
            flag: "--header", remedy: "Leave it out.")
        end

        earlier = headers.keys.find { |other| other.casecmp?(name) }
        joined = "#{headers[earlier]}; #{value}" if earlier && name.casecmp?("cookie")
        headers[earlier || name] = joined || value
        @secrets.header(name, value)
      end
    end
  end
end
