# frozen_string_literal: true

require "cgi/escape"
require "json"

module Paceline
  module Scenario
    # What a step's last response must be.
    class Expectation
      # @rbs @statuses: Array[Integer]
      # @rbs @texts: Array[Template]
      # @rbs @json: JsonCheck?
      # @rbs @graphql: Graphql?

      #: (?statuses: Array[Integer], ?texts: Array[Template], ?json: JsonCheck?,
      #   ?graphql: Graphql?) -> void
      def initialize(statuses: [], texts: [], json: nil, graphql: nil)
        @statuses = statuses
        @texts = texts
        @json = json
        @graphql = (graphql unless json&.about_errors?)
      end

      # True if it needs no drawn values.
      #
      #: () -> bool
      def fixed? = @json.nil? && @texts.all? { |text| text.placeholders.empty? }

      # A redirect that is expected is not followed.
      #
      #: (Integer) -> bool
      def expects?(status) = @statuses.include?(status)

      #: (Integer) -> void
      def verify_status(status)
        if @statuses.empty?
          return if status < 400

          raise Wire::Failure.new("the app answered with an error", :status, obvious: true)
        elsif !expects?(status)
          raise Wire::Failure.new("expected status #{@statuses.join(" or ")}", :status)
        end
      end

      #: (Page, Draws) -> void
      def verify_content(page, draws)
        @graphql&.verify(page) if page.response.status < 300
        @json&.verify(page, draws)
        @texts.each { |template| verify_text(page, template.text(draws)) }
      end

      private

      #: (Page, String) -> void
      def verify_text(page, text)
        return if contains?(page.text, text)

        quoted = text[0, 80].inspect
        raise Wire::Failure, "expected the text #{quoted}, which the page does not hold"
      end

      # The app may have escaped the text for HTML or JSON.
      #
      #: (String, String) -> bool
      def contains?(body, text)
        return true if body.include?(text) || body.include?(CGI.escapeHTML(text))

        json = JSON.generate(text)[1..-2].to_s
        return true if body.include?(json)

        body.include?(json.gsub(/[<>&]/) { |char| format("\\u%04x", char.ord) })
      end
    end
  end
end
