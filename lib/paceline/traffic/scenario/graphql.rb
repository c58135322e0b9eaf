# frozen_string_literal: true

module Paceline
  module Scenario
    # A GraphQL request. All go to one path, and a failed one is answered with status 200.
    class Graphql
      PATH = %r{/graphql/?(\?|\z)}i
      COMMENT = /^\s*#.*/
      DOCUMENT = /\A\s*(?:(?:query|mutation|subscription|fragment)\b[^{]*)?\{\s*[\w.]/
      OPERATION = /(?:\A|\})\s*(?:query|mutation|subscription)\s+(\w+)/
      FIRST_FIELD = /\A[^{(]*(?:\([^)]*\))?[^{]*\{\s*(\w+)/
      ERRORS = '"errors"'.b.freeze

      # The operation's name, or else its first field.
      attr_reader :name #: String?

      # Nil if a request with this path, `query` and `operationName` is not GraphQL.
      #
      #: (String, String, String) -> Graphql?
      def self.detect(path, query, operation)
        query = query.gsub(COMMENT, "")
        return unless path.match?(PATH) || query.match?(DOCUMENT)

        new(operation[/\A\w+\z/] || query[OPERATION, 1] || query[FIRST_FIELD, 1])
      end

      #: (String?) -> void
      def initialize(name)
        @name = name
      end

      # The answer to a batch of operations is a list.
      #
      #: (Page) -> void
      def verify(page)
        return if page.html? || !page.response.body.include?(ERRORS)

        answers = [page.json("look for GraphQL errors")].flatten.grep(Hash)
        error = answers.flat_map { |answer| answer["errors"] || [] }.first
        return unless error

        message = error.is_a?(Hash) ? error["message"] : error
        raise Wire::Failure, "the GraphQL answer has errors: #{message.to_s.lines.first&.strip}"
      end
    end
  end
end
