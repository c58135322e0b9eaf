# frozen_string_literal: true

module Paceline
  module Ci
    # Delivers comments and messages to a service. Its errors name only the host, because a
    # webhook's path is a secret.
    class ServiceClient
      TRIES = 3
      LONGEST_WAIT = 65.0

      # What GitHub asks for after a rate limit that names no time.
      USUAL_WAIT = 60.0

      # @rbs @client: HttpClient
      # @rbs @refused: String

      # Runs the block again after a temporary failure, and waits as long as the service asks.
      #
      #: () { () -> void } -> void
      def self.with_retries
        1.upto(TRIES) do |try|
          return yield
        rescue Undelivered => error
          wait = error.wait
          raise if wait.nil? || wait > LONGEST_WAIT || try == TRIES

          sleep [wait, try - 1.0].max
        end
      end

      # `refused` is the remedy to print when the service denies access.
      #
      #: (Hash[String, String], refused: String) -> void
      def initialize(headers, refused:)
        @client = HttpClient.new(headers)
        @refused = refused
      end

      #: (String, String, ?Run::Record::json?) -> HttpClient::Response
      def call(verb, url, body = nil)
        uri = HttpClient.parse_url(url)
        unless uri
          raise Undelivered, "its address is no http or https URL. " \
            "Check the variable that holds it."
        end

        response = exchange(verb, uri, body)
        response.status.between?(200, 299) ? response : refuse(uri, response)
      end

      private

      #: (String, URI::HTTP, Run::Record::json?) -> HttpClient::Response
      def exchange(verb, uri, body)
        @client.request(verb, uri, body)
      rescue ArgumentError
        raise Undelivered, "its token has a line break in it. Set it again."
      rescue HttpClient::NoAnswer => error
        raise Undelivered.new("#{uri.host} gave no answer (#{error.message}).", wait: 0.0)
      end

      #: (URI::HTTP, HttpClient::Response) -> bot
      def refuse(uri, response)
        status = response.status
        excerpt = " (#{response.excerpt})" unless response.excerpt.empty?
        answer = "#{uri.host} answered #{status}#{excerpt}."
        if (wait = rate_limit(response))
          limit = "Its rate limit lasts for #{Figures.duration(wait)} more."
          raise Undelivered.new("#{answer} #{limit}", wait: wait)
        end
        raise Undelivered.new(answer, wait: 0.0) if status >= 500

        raise Undelivered, [401, 403, 404, 410].include?(status) ? "#{answer} #{@refused}" : answer
      end

      # The seconds to wait, if the response is a rate limit. GitHub also uses 403 for that.
      #
      #: (HttpClient::Response) -> Float?
      def rate_limit(response)
        return unless [403, 429].include?(response.status)

        headers = response.headers
        if headers.key?("retry-after")
          headers["retry-after"].to_f
        elsif headers["x-ratelimit-remaining"] == "0"
          [headers["x-ratelimit-reset"].to_f - Time.now.to_f, 0.0].max
        elsif response.status == 429 || response.excerpt.match?(/rate limit/i)
          USUAL_WAIT
        end
      end
    end
  end
end
