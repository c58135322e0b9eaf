# frozen_string_literal: true

require "json"
require "net/http"
require "openssl"

module Paceline
  module Ci
    # Talks JSON to a service. It follows no redirect, so a token goes only to the
    # address that it is for, and its messages name only the host, as a path may be secret.
    class Http
      TRIES = 3
      TIMEOUT = 20
      LONGEST_WAIT = 65.0

      # What GitHub asks for after a rate limit that names no time.
      USUAL_WAIT = 60.0

      # @rbs @headers: Hash[String, String]
      # @rbs @refused: String

      # Runs the block again after a failure that may pass, as late as the service asks.
      #
      #: () { () -> void } -> void
      def self.persist
        1.upto(TRIES) do |try|
          return yield
        rescue Undelivered => error
          wait = error.wait
          raise if wait.nil? || wait > LONGEST_WAIT || try == TRIES

          sleep [wait, try - 1.0].max
        end
      end

      # `refused` is the remedy for a service that says no.
      #
      #: (Hash[String, String], refused: String) -> void
      def initialize(headers, refused:)
        @headers = headers.merge("Content-Type" => "application/json", "User-Agent" => "paceline/#{VERSION}")
        @refused = refused
      end

      #: (String, String, ?Hash[String, untyped]?) -> untyped
      def call(verb, url, body = nil)
        uri = parse(url)
        response = exchange(verb, uri, body && JSON.generate(body))
        response.code.start_with?("2") ? response : refuse(uri.host, response)
      end

      private

      #: (String) -> untyped
      def parse(url)
        uri = URI.parse(url.strip)
        (uri.is_a?(URI::HTTP) && !uri.host.to_s.empty?) ? uri : raise(URI::InvalidURIError)
      rescue URI::InvalidURIError
        raise Undelivered, "its address is no http or https URL. Check the variable that holds it."
      end

      #: (String, untyped, String?) -> untyped
      def exchange(verb, uri, body)
        options = {use_ssl: uri.scheme == "https", open_timeout: TIMEOUT, read_timeout: TIMEOUT, write_timeout: TIMEOUT}
        Net::HTTP.start(uri.hostname, uri.port, options) do |http| # steep:ignore
          http.send_request(verb, uri.request_uri, body, @headers)
        end
      rescue ArgumentError
        raise Undelivered, "its token has a line break in it. Set it again."
      rescue => error
        # Net::HTTP has a dozen kinds of error for a connection that fails, and none may cost the verdict.
        raise Undelivered.new("#{uri.host} gave no answer (#{error.message}).", wait: 0.0)
      end

      #: (String, untyped) -> bot
      def refuse(host, response)
        status = response.code.to_i
        said = Figures.printable(response.body.to_s.dup.force_encoding(Encoding::UTF_8)).strip[0, 200].to_s
        answer = "#{host} answered #{status}#{" (#{said})" unless said.empty?}."
        wait = rate_limit(response, status, said)
        raise Undelivered.new("#{answer} Its rate limit lasts for #{Figures.duration(wait)} more.", wait: wait) if wait
        raise Undelivered.new(answer, wait: 0.0) if status >= 500

        raise Undelivered, [401, 403, 404, 410].include?(status) ? "#{answer} #{@refused}" : answer
      end

      # GitHub also uses 403 for a rate limit.
      #
      #: (untyped, Integer, String) -> Float?
      def rate_limit(response, status, said)
        return unless [403, 429].include?(status)
        return response["retry-after"].to_f if response["retry-after"]
        return [response["x-ratelimit-reset"].to_f - Time.now.to_f, 0.0].max if response["x-ratelimit-remaining"] == "0"

        USUAL_WAIT if status == 429 || said.match?(/rate limit/i)
      end
    end
  end
end
