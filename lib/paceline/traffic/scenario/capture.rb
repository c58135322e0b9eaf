# frozen_string_literal: true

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
        raise InputError.new("this is no regular expression: #{error.message[0, 200]}.",
          code: :bad_value, remedy: "Put it in single quotes, and mend it.")
      end

      #: (Page) -> Draws::value
      def take(page)
        value = find(page)
        return value unless value.nil?

        raise Wire::Failure, "found nothing to capture as `#{name}` with #{@source}: #{@query}"
      end

      private

      #: (Page) -> Draws::value
      def find(page)
        case @source
        when "header"
          header = page.response.header(@query.downcase)
          Utf8.from(header) if header
        when "regex" then from_regex(page)
        when "css" then from_css(page)
        else JsonPath.dig(page.json("capture `#{name}`"), @query)
        end
      end

      #: (Page) -> String?
      def from_regex(page)
        match = page.text.match(@pattern)
        match[1] || match[0] if match
      end

      #: (Page) -> String?
      def from_css(page)
        node = page.element(@query)
        return unless node

        attribute = @attribute
        attribute ? node[attribute] : node["value"] || node["content"] || node.text.strip
      end
    end
  end
end
