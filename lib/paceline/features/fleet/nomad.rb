# frozen_string_literal: true

require "json"
require "openssl"
require "uri"

module Paceline
  module Fleet
    # Nomad's HTTP API, with the address and the credentials that Nomad's own CLI would use.
    class Nomad
      # A failure that may be temporary, as when the leader changes or a node is lost.
      class Unavailable < Error
        private

        #: () -> Symbol
        def default_code = :cluster_failed
      end

      # @rbs @env: Hash[String, String]
      # @rbs @uri: URI::HTTP
      # @rbs @socket: String?

      #: (?Hash[String, String]) -> void
      def initialize(env = ENV.to_h)
        @env = env.select { |name, value| name.start_with?("NOMAD_") && !value.empty? }
        address = @env.fetch("NOMAD_ADDR", "http://127.0.0.1:4646")
        @socket = address[%r{\Aunix://(.+)}, 1]
        uri = HttpClient.parse_url(@socket ? "http://localhost" : address)
        unless uri
          raise InputError.new("NOMAD_ADDR is no address of a Nomad server.", code: :bad_value,
            remedy: "Write it like https://nomad.example.com:4646 or unix:///path/to/api.sock.")
        end

        @uri = uri
      end

      #: () -> String
      def to_s
        return "Nomad at unix://#{@socket}" if @socket

        "Nomad at #{@uri.scheme}://#{@uri.host}:#{@uri.port}"
      end

      # Nil if there is no such thing.
      #
      #: (String, ?Hash[String, String]) -> untyped
      def get(path, query = {}) = request("GET", path, query)&.then { |body| parse(body) }

      #: (String, Run::Record::json) -> void
      def put(path, values) = request("PUT", path, {}, values)

      #: (String, Hash[String, String]) -> void
      def delete(path, query) = request("DELETE", path, query)

      # A file in an allocation's folder.
      #
      #: (String, String) -> String?
      def read(allocation, path) = request("GET", "client/fs/cat/#{allocation}", {"path" => path})

      private

      #: (String, String, Hash[String, String], ?Run::Record::json?) -> String?
      def request(verb, path, query, json = nil)
        answer(client.request(verb, url(path, query), json), "#{verb} /v1/#{path}")
      rescue HttpClient::TlsFailed => error
        raise Unavailable.new("TLS to #{self} failed: #{error.message}.",
          remedy: "Check NOMAD_CACERT, NOMAD_CLIENT_CERT, NOMAD_CLIENT_KEY " \
            "and NOMAD_TLS_SERVER_NAME.")
      rescue HttpClient::NoAnswer => error
        raise Unavailable.new("#{self} does not answer: #{error.message}.",
          remedy: "Check NOMAD_ADDR.")
      end

      #: (String, Hash[String, String]) -> URI::HTTP
      def url(path, query)
        scope = {"namespace" => @env["NOMAD_NAMESPACE"], "region" => @env["NOMAD_REGION"]}.compact
        url = @uri.dup
        url.path = "#{@uri.path.to_s.delete_suffix("/")}/v1/#{path}"
        url.query = URI.encode_www_form(query.merge(scope))
        url
      end

      #: (HttpClient::Response, String) -> String?
      def answer(response, asked)
        case response.status
        when 200 then response.body
        when 404 then nil
        when 401, 403
          raise InputError.new("#{self} refused #{asked}: #{response.excerpt}.",
            code: :cluster_refused,
            remedy: "Set NOMAD_TOKEN to a token that may submit-job, list-jobs, " \
              "read-job and read-fs in the namespace, and read nodes.")
        when 429, 500..599 then raise Unavailable, "#{self} failed at #{asked}: #{response.excerpt}"
        else raise Error.new("#{self} refused #{asked}: #{response.excerpt}", code: :cluster_failed)
        end
      end

      #: (String) -> untyped
      def parse(body)
        JSON.parse(body)
      rescue JSON::ParserError
        raise InputError.new("#{self} is no Nomad server: it does not answer with JSON.",
          code: :cluster_failed, remedy: "Check NOMAD_ADDR.")
      end

      #: () -> HttpClient
      def client
        return HttpClient.new(headers, socket: @socket) unless @uri.scheme == "https"

        HttpClient.new(headers, tls: tls_options, server_name: @env["NOMAD_TLS_SERVER_NAME"])
      end

      #: () -> Hash[String, String]
      def headers
        userinfo = @uri.userinfo
        login = @env["NOMAD_HTTP_AUTH"] || (URI.decode_www_form_component(userinfo) if userinfo)
        basic = "Basic #{[login].pack("m0")}" if login
        {"X-Nomad-Token" => @env["NOMAD_TOKEN"]&.strip, "Authorization" => basic}.compact
      end

      #: () -> Hash[Symbol, top]
      def tls_options
        skip_verify = @env["NOMAD_SKIP_VERIFY"].to_s.match?(/\A(1|t|true)\z/i)
        {
          verify_mode: (OpenSSL::SSL::VERIFY_NONE if skip_verify),
          cert_store: cert_store,
          cert: pem("NOMAD_CLIENT_CERT") { |path| OpenSSL::X509::Certificate.new(File.read(path)) },
          key: pem("NOMAD_CLIENT_KEY") { |path| OpenSSL::PKey.read(File.read(path)) }
        }.compact
      end

      # OpenSSL reads a folder only if its files have hashed names. Nomad reads any names.
      #
      #: () -> top
      def cert_store
        pem("NOMAD_CACERT") { |path| trust([path]) } ||
          pem("NOMAD_CAPATH") { |dir| trust(Dir.children(dir).map { |name| File.join(dir, name) }) }
      end

      #: (Array[String]) -> top
      def trust(paths)
        paths.each_with_object(OpenSSL::X509::Store.new) { |path, store| store.add_file(path) }
      end

      # Reads the file that a variable names with the block, if the variable is set.
      #
      #: [T] (String) { (String) -> T } -> T?
      def pem(variable)
        path = @env[variable]
        yield path if path
      rescue SystemCallError, OpenSSL::OpenSSLError => error
        reason = error.is_a?(SystemCallError) ? Error.reason(error) : error.message
        raise InputError.new("#{variable} names #{path}, which cannot be read as PEM: #{reason}.",
          code: :bad_file, remedy: "Check the path.")
      end
    end
  end
end
