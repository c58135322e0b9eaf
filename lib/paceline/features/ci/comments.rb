# frozen_string_literal: true

require "json"

module Paceline
  module Ci
    # The comments of one pull request, among which each job keeps one up to date.
    class Comments
      MOST_PAGES = 100

      # @rbs @client: ServiceClient
      # @rbs @url: String
      # @rbs @edit: [String, String]

      # `url` lists and adds comments. `edit` has the verb that changes a comment, and the address
      # that its id is appended to.
      #
      #: (ServiceClient, String, edit: [String, String]) -> void
      def initialize(client, url, edit:)
        @client = client
        @url = url
        @edit = edit
      end

      # Each try looks for the comment first, because a failed request may still have created it.
      #
      #: (String, String) -> void
      def create_or_update(key, markdown)
        mark = "<!-- paceline #{Seed.derive(key).to_s(36)} -->"
        body = {"body" => "#{mark}\n#{markdown}"}
        ServiceClient.with_retries do
          id = find(mark)
          next @client.call("POST", @url, body) unless id

          verb, url = @edit
          @client.call(verb, "#{url}/#{id}", body)
        end
      end

      private

      # A reply that quotes the comment does not start with its mark.
      #
      #: (String) -> Integer?
      def find(mark)
        1.upto(MOST_PAGES) do |page|
          response = @client.call("GET", "#{@url}?per_page=100&page=#{page}")
          own = list(response.body).find { |comment| comment["body"].to_s.start_with?(mark) }
          return own["id"].to_i if own
          break unless response.headers["link"].to_s.include?('rel="next"')
        end
        nil
      end

      #: (String) -> Array[Run::Record::json]
      def list(body)
        found = JSON.parse(Utf8.scrub(body))
        (found.is_a?(Array) && found.all?(Hash)) ? found : raise(JSON::ParserError)
      rescue JSON::ParserError
        raise Undelivered, "the service's answer is no list of comments. " \
          "Check the address of its API."
      end
    end
  end
end
