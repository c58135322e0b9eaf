# frozen_string_literal: true

require "json"

module Paceline
  module Cable
    # What the server sent in one WebSocket message.
    class Message
      # The text as it came.
      attr_reader :raw #: String

      # @rbs @fields: Hash[String, untyped]
      # @rbs @response: Wire::Response?

      # Stands for an answer that came over a WebSocket, so that all that reads responses reads it.
      #
      #: (String, String) -> Wire::Response
      def self.response(body, type)
        response = Wire::Response.new("HTTP/1.1 101 \r\ncontent-type: #{type}\r\n".b)
        response << body.b
        response
      end

      #: (String) -> void
      def initialize(raw)
        @raw = raw
        @fields = parse(raw)
      end

      # Nil for a channel's own message.
      #
      #: () -> String?
      def type = @fields.key?("type") ? @fields["type"].to_s : nil

      #: () -> String
      def identifier = @fields["identifier"].to_s

      #: () -> String
      def reason = @fields["reason"].to_s

      # What the channel sent. Turbo sends HTML as a string.
      #
      #: () -> Wire::Response
      def response
        content = @fields["message"]
        @response ||= if content.is_a?(String)
          Message.response(content, "text/html")
        else
          Message.response(JSON.generate(content, max_nesting: false), "application/json")
        end
      end

      private

      #: (String) -> Hash[String, untyped]
      def parse(raw)
        fields = JSON.parse(raw, max_nesting: Nesting::JSON_LIMIT)
        fields.is_a?(Hash) ? fields : {"message" => raw}
      rescue JSON::ParserError
        {"message" => raw}
      end
    end
  end
end
