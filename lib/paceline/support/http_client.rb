# frozen_string_literal: true

require "json"
require "net/http"
require "openssl"
require "uri"

module Paceline
  # The one client for outside services, such as GitHub, Slack and Nomad. It sends JSON. It follows
  # no redirect, so a token goes only to the address that it is for.
  class HttpClient
    # The connection failed or timed out. The message is the system's reason.
    class NoAnswer < Error
      private

      #: () -> Symbol
      def default_code = :unreachable
    end

    # The TLS handshake failed.
    class TlsFailed < NoAnswer; end

    Response = Struct.new(
      :status, #: Integer
      :headers, #: Hash[String, String]
      :body #: String
    )

    # What a service answered. The names of the headers are in lower case.
    class Response
      # The start of the body, safe to put in a message.
      #
      #: () -> String
      def excerpt = Figures.printable(Utf8.scrub(body)).strip[0, 200].to_s
    end

    # Net::HTTP over a Unix socket, whose path is the address.
    class UnixHttp < Net::HTTP
      # @rbs @socket: untyped

      private

      #: () -> void
      def connect
        @socket = Net::BufferedIO.new(UNIXSocket.new(address), read_timeout: TIMEOUT)
      end

      # The Host header.
      #
      #: () -> String
      def addr_port = "localhost"
    end

    TIMEOUT = 20

    # @rbs @headers: Hash[String, String]
    # @rbs @options: Hash[Symbol, top]
    # @rbs @server_name: String?
    # @rbs @socket: String?

    # Nil unless the text is an http or https URL with a host.
    #
    #: (String) -> URI::HTTP?
    def self.parse_url(text)
      uri = URI.parse(text.strip)
      uri if uri.is_a?(URI::HTTP) && !uri.host.to_s.empty?
    rescue URI::InvalidURIError
      nil
    end

    # `tls` holds Net::HTTP's options, such as `cert_store`. `server_name` is the name in the
    # server's certificate, if that is not the URL's host. With `socket`, every request goes to
    # that Unix socket.
    #
    #: (Hash[String, String], ?tls: Hash[Symbol, top], ?server_name: String?,
    #    ?socket: String?) -> void
    def initialize(headers, tls: {}, server_name: nil, socket: nil)
      own = {"Content-Type" => "application/json", "User-Agent" => "paceline/#{VERSION}"}
      @headers = headers.merge(own)
      @options = tls.merge(open_timeout: TIMEOUT, read_timeout: TIMEOUT, write_timeout: TIMEOUT)
      @server_name = server_name
      @socket = socket
    end

    # Raises ArgumentError if a header has a line break in it.
    #
    #: (String, URI::HTTP, ?Hash[String, untyped]?) -> Response
    def request(verb, uri, json = nil)
      body = json && JSON.generate(json)
      answer = connection(uri).send_request(verb, uri.request_uri, body, @headers)
      Response.new(answer.code.to_i, answer.each_header.to_h, answer.body.to_s)
    rescue ArgumentError
      raise
    rescue OpenSSL::SSL::SSLError => error
      raise TlsFailed, error.message
    rescue => error
      # Net::HTTP has a dozen unrelated classes of error for a connection that fails.
      raise NoAnswer, error.message
    end

    private

    # With a server name there is no proxy, as the name may not resolve there.
    #
    #: (URI::HTTP) -> untyped
    def connection(uri)
      socket = @socket
      return UnixHttp.new(socket, nil, nil) if socket

      secure = uri.scheme == "https"
      name = @server_name if secure
      http = Net::HTTP.new(name || uri.hostname, uri.port, name ? nil : :ENV)
      http.ipaddr = uri.hostname if name
      http.use_ssl = secure
      @options.each { |option, value| http.public_send(:"#{option}=", value) }
      http
    end
  end
end
