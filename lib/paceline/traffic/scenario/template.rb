# frozen_string_literal: true

require "cgi/escape"

module Paceline
  module Scenario
    # Text with `{{placeholders}}`.
    class Template
      PLACEHOLDER = /\{\{([^{}]+)\}\}/

      attr_reader :placeholders #: Array[Placeholder]

      # @rbs @text: String
      # @rbs @parts: Array[String | Placeholder]

      # Names match in any letter case, and with a space, a dash or an underscore.
      #
      #: (String) -> String
      def self.key(name)
        name.gsub(/\A[[:space:]]+|[[:space:]]+\z/, "").downcase.gsub(/[[:space:]-]+/, "_")
      end

      #: (String) -> void
      def initialize(text)
        @text = -text
        @parts = text.split(PLACEHOLDER, -1).each_with_index.filter_map do |part, index|
          index.odd? ? Placeholder.new(part) : literal(part)
        end
        @placeholders = @parts.grep(Placeholder) #: Array[Placeholder]
      end

      #: (Draws) -> String
      def text(draws)
        return @text if placeholders.empty?

        @parts.map { |part| part.is_a?(String) ? part : draws[part].to_s }.join
      end

      # As it was written.
      #
      #: () -> String
      def to_s = @text

      # For JSON: a placeholder that stands alone keeps its type.
      #
      #: (Draws) -> Draws::value
      def value(draws)
        alone = @parts.size == 1 && placeholders.any?
        alone ? draws[placeholders.fetch(0)] : text(draws)
      end

      # Values are escaped, so that one with `&` or `?` stays one value. A
      # placeholder at the very start stands for a whole path or URL.
      #
      #: (Draws) -> String
      def url(draws)
        @parts.each_with_object(+"") do |part, url|
          next url << part if part.is_a?(String)
          next url << draws[part].to_s if url.empty?

          escaped = CGI.escape(draws[part].to_s)
          url << (url.include?("?") ? escaped : escaped.gsub("+", "%20").gsub("%2F", "/"))
        end
      end

      private

      #: (String) -> String?
      def literal(text)
        if text.include?("{{")
          raise InputError.new("`{{` is never closed.", code: :bad_value,
            remedy: "Write a placeholder like {{name}}.")
        end

        text unless text.empty?
      end
    end
  end
end
