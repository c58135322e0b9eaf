# frozen_string_literal: true

require "cgi/escape"
require "json"

module Paceline
  module Scenario
    # What a step's last response must be.
    class Expectation
      attr_reader :texts #: Array[Template]

      # @rbs @statuses: Array[Integer]

      #: (?statuses: Array[Integer], ?texts: Array[Template]) -> void
      def initialize(statuses: [], texts: [])
        @statuses = statuses
        @texts = texts
      end

      # A redirect that is expected is not followed.
      #
      #: (Integer) -> bool
      def names?(status) = @statuses.include?(status)

      #: (Page, Draws) -> void
      def verify(page, draws)
        status = page.response.status
        raise Wire::Failure.new("expected status #{@statuses.join(" or ")}", :status) unless @statuses.empty? || names?(status)
        raise Wire::Failure.new("the app answered with an error", :status) if @statuses.empty? && status >= 400

        @texts.each do |template|
          text = template.text(draws)
          raise Wire::Failure, "expected the text #{text[0, 80].inspect}, which the page does not hold" unless holds?(page.text, text)
        end
      end

      private

      # The app may have escaped the text for HTML or JSON.
      #
      #: (String, String) -> bool
      def holds?(body, text)
        return true if body.include?(text) || body.include?(CGI.escapeHTML(text))

        json = JSON.generate(text)[1..-2].to_s
        body.include?(json) || body.include?(json.gsub(/[<>&]/) { |char| format("\\u%04x", char.ord) })
      end
    end
  end
end
