# frozen_string_literal: true

require "json"
require "net/http"
require "openssl"
require "uri"

module Paceline
  module Fleet
    # Nomad's HTTP API, at the address and with the credentials that its own command line would use.
    class Nomad
      # It did not answer, or could not just now. A new leader or a lost node looks like this.
      class Unavailable < Error; end

      TIMEOUT = 20
      NETWORK_ERRORS = [
        SystemCallError, IOError, SocketError, Net::OpenTimeout, Net::ReadTimeout, Net::WriteTimeout, Net::HTTPBadResponse
      ].freeze #: Array[untyped]

      # @rbs @env: Hash[String, String]
      # @rbs @uri: untyped

      #: (?Hash[String, String]) -> void
      def initialize(env = ENV.to_h)
        @env = env.select { |name, value| name.start_with?("NOMAD_") && !value.empty? }
        @uri = URI.parse(@env.fetch("NOMAD_ADDR", "http://127.0.0.1:4646"))
        raise URI::InvalidURIError unless @uri.is_a?(URI::HTTP) && !@uri.host.to_s.empty?
      rescue URI::InvalidURIError
        raise InputError, "NOMAD_ADDR is no address of a Nomad server. Write it like https://nomad.example.com:4646."
      end

      #: () -> String
      def to_s = "Nomad at #{@uri.scheme}://#{@uri.host}:#{@uri.port}"

      # Nil if there is no such thing.
      #
      #: (String, ?Hash[String, String]) -> untyped
      def get(path, query = {}) = request("GET", path, query)&.then { |body| parse(body) }

      #: (String, Hash[String, untyped]) -> void
      def put(path, values) = request("PUT", path, {}, JSON.generate(values))

      #: (String, Hash[String, String]) -> void
      def delete(path, query) = request("DELETE", path, query)

      # A file in an allocation's folder.
      #
      #: (String, String) -> String?
      def read(allocation, path) = request("GET", "client/fs/cat/#{allocation}", {"path" => path})

      private

      #: (String, String, Hash[String, String], ?String?) -> String?
      def request(verb, path, query, body = nil)
        query = query.merge({"namespace" => @env["NOMAD_NAMESPACE"], "region" => @env["NOMAD_REGION"]}.compact)
        target = "#{@uri.path.delete_suffix("/")}/v1/#{path}?#{URI.encode_www_form(query)}"
        answer(connection.send_request(verb, target, body, headers), "#{verb} /v1/#{path}")
      rescue OpenSSL::SSL::SSLError => error
        raise Unavailable, "TLS to #{self} failed: #{error.message}. " \
          "Check NOMAD_CACERT, NOMAD_CLIENT_CERT, NOMAD_CLIENT_KEY and NOMAD_TLS_SERVER_NAME."
      rescue *NETWORK_ERRORS => error
        raise Unavailable, "#{self} does not answer: #{error.message}. Check NOMAD_ADDR."
      end

      #: (untyped, String) -> String?
      def answer(response, asked)
        return response.body.to_s if response.code == "200"

        reason = Figures.printable(response.body.to_s[0, 300].to_s.force_encoding(Encoding::UTF_8)).strip
        case response.code
        when "404" then nil
        when "401", "403"
          raise InputError, "#{self} refused #{asked}: #{reason}. Set NOMAD_TOKEN to a token that may submit-job, " \
            "list-jobs, read-job and read-fs in the namespace, and read nodes."
        when /\A(5..|429)\z/ then raise Unavailable, "#{self} failed at #{asked}: #{reason}"
        else raise Error, "#{self} refused #{asked}: #{reason}"
        end
      end

      #: (String) -> untyped
      def parse(body)
        JSON.parse(body)
      rescue JSON::ParserError
        raise InputError, "#{self} is no Nomad server: it does not answer with JSON. Check NOMAD_ADDR."
      end

      #: () -> Hash[String, String]
      def headers
        login = @env["NOMAD_HTTP_AUTH"] || @uri.userinfo&.then { |text| URI.decode_www_form_component(text) }
        {"Content-Type" => "application/json", "X-Nomad-Token" => @env["NOMAD_TOKEN"]&.strip,
         "Authorization" => login && "Basic #{[login].pack("m0")}"}.compact
      end

      # The server's name in its certificate need not be one that resolves.
      #
      #: () -> untyped
      def connection
        name = @env["NOMAD_TLS_SERVER_NAME"] if @uri.scheme == "https"
        http = Net::HTTP.new(name || @uri.hostname, @uri.port, name ? nil : :ENV) #: untyped
        http.ipaddr = @uri.hostname if name
        http.open_timeout = http.read_timeout = TIMEOUT
        secure(http) if @uri.scheme == "https"
        http
      end

      #: (untyped) -> void
      def secure(http)
        http.use_ssl = true
        http.verify_mode = OpenSSL::SSL::VERIFY_NONE if @env["NOMAD_SKIP_VERIFY"].to_s.match?(/\A(1|t|true)\z/i)
        http.cert_store = file("NOMAD_CACERT") { |path| trust([path]) } ||
          file("NOMAD_CAPATH") { |dir| trust(Dir.children(dir).map { |name| File.join(dir, name) }) }
        http.cert = file("NOMAD_CLIENT_CERT") { |path| OpenSSL::X509::Certificate.new(File.read(path)) }
        http.key = file("NOMAD_CLIENT_KEY") { |path| OpenSSL::PKey.read(File.read(path)) }
      end

      # OpenSSL's own way to read a folder wants hashed names, and Nomad's does not.
      #
      #: (Array[String]) -> untyped
      def trust(paths) = paths.each_with_object(OpenSSL::X509::Store.new) { |path, store| store.add_file(path) }

      #: (String) { (String) -> untyped } -> untyped
      def file(variable)
        @env[variable]&.then { |path| yield path }
      rescue SystemCallError, OpenSSL::OpenSSLError => error
        raise InputError, "#{variable} names #{@env[variable]}, which cannot be read as PEM: #{error.message.sub(/ @ .*/m, "")}. Check the path."
      end
    end
  end
end
