# frozen_string_literal: true

require "json"

module Paceline
  module Scenario
    # Takes a value out of a response, for later steps.
    class Capture
      SOURCES = %w[json css regex header].freeze #: Array[String]

      attr_reader :name #: String

      # @rbs @source: String
      # @rbs @query: String
      # @rbs @attribute: String?
      # @rbs @pattern: Regexp

      #: (String, String, String, String?) -> void
      def initialize(name, source, query, attribute)
        @name = name
        @source = source
        @query = query
        @attribute = attribute
        @pattern = Regexp.new(query) if source == "regex"
        Page.check_selector(query) if source == "css"
      rescue RegexpError => error
        raise InputError, "this is no regular expression: #{error.message[0, 200]}. Put it in single quotes, and mend it."
      end

      #: (Page) -> untyped
      def take(page)
        value = find(page)
        value.nil? ? raise(Wire::Failure, "found nothing to capture as `#{name}` with #{@source}: #{@query}") : value
      end

      private

      #: (Page) -> untyped
      def find(page)
        case @source
        when "header" then page.response.header(@query.downcase)&.dup&.force_encoding(Encoding::UTF_8)
        when "regex" then page.text.match(@pattern)&.then { |match| match[1] || match[0] }
        when "css"
          page.element(@query)&.then do |node|
            @attribute ? node[@attribute] : node["value"] || node["content"] || node.text.strip
          end
        else dig(JSON.parse(page.text, max_nesting: Nesting::JSON_LIMIT))
        end
      rescue JSON::NestingError
        raise Wire::Failure, "cannot capture `#{name}`: the JSON is nested more than #{Nesting::JSON_LIMIT} deep; use `regex`"
      rescue JSON::ParserError
        raise Wire::Failure, "cannot capture `#{name}`: the response is not JSON"
      end

      #: (untyped) -> untyped
      def dig(tree)
        @query.delete_prefix("$").scan(/[^.\[\]]+/).flatten.reduce(tree) do |branch, key|
          case branch
          when Hash then branch[key]
          when Array then branch[key.to_i] if key.match?(/\A-?\d{1,9}\z/)
          end
        end
      end
    end
  end
end
