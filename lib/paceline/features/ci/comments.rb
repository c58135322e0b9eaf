# frozen_string_literal: true

require "json"

module Paceline
  module Ci
    # The comments of one pull request, among which each job keeps one up to date.
    class Comments
      MOST_PAGES = 100

      # @rbs @http: Http
      # @rbs @url: String
      # @rbs @edit: [String, String]

      # `url` lists and adds comments. `edit` is the verb that changes one, and the address before its id.
      #
      #: (Http, String, edit: [String, String]) -> void
      def initialize(http, url, edit:)
        @http = http
        @url = url
        @edit = edit
      end

      # Each try looks first, since a request that failed may have made the comment all the same.
      #
      #: (String, String) -> void
      def keep(key, markdown)
        mark = "<!-- paceline #{Seed.derive(key).to_s(36)} -->"
        body = {"body" => "#{mark}\n#{markdown}"}
        Http.persist do
          id = find(mark)
          id ? @http.call(@edit.first, "#{@edit.last}/#{id}", body) : @http.call("POST", @url, body)
        end
      end

      private

      # A reply that quotes the comment does not start with its mark.
      #
      #: (String) -> Integer?
      def find(mark)
        1.upto(MOST_PAGES) do |page|
          response = @http.call("GET", "#{@url}?per_page=100&page=#{page}")
          own = list(response.body).find { |comment| comment["body"].to_s.start_with?(mark) }
          return own["id"].to_i if own
          break unless response.headers["link"].to_s.include?('rel="next"')
        end
        nil
      end

      #: (String) -> Array[Hash[String, untyped]]
      def list(body)
        found = JSON.parse(Utf8.scrub(body))
        (found.is_a?(Array) && found.all?(Hash)) ? found : raise(JSON::ParserError)
      rescue JSON::ParserError
        raise Undelivered, "the service's answer is no list of comments. Check the address of its API."
      end
    end
  end
end
