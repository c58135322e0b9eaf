# frozen_string_literal: true

require "cgi/escape"

module Paceline
  module Report
    module Html
      # A piece of HTML. All other content is escaped, so that a user's names stay text.
      class Markup
        # @rbs!
        #   type content = String | Markup | nil | Array[content]

        attr_reader :to_s #: String

        # An attribute that is nil is left out.
        #
        #: (String, *content, **String?) -> Markup
        def self.tag(name, *content, **attributes)
          pairs = attributes.filter_map do |key, value|
            %( #{key.to_s.tr("_", "-")}="#{escape(value)}") if value
          end
          new("<#{name}#{pairs.join}>#{join(content)}</#{name}>")
        end

        #: (Array[content]) -> Markup
        def self.join(content)
          parts = content.flatten.map { |part| part.is_a?(Markup) ? part.to_s : escape(part.to_s) }
          new(parts.join)
        end

        # Text that may also wrap wherever the pattern matches.
        #
        #: (String, Regexp) -> Markup
        def self.wrapping(text, places)
          new(text.scrub.split(places).map { |part| escape(part) }.join("<wbr>"))
        end

        #: (String) -> String
        def self.escape(text)
          valid = String.new(text, encoding: Encoding::UTF_8).scrub
          CGI.escapeHTML(valid.gsub(/[^[:print:]\n\t]/, " "))
        end

        #: (String) -> void
        def initialize(html)
          @to_s = html
        end
      end
    end
  end
end
