# frozen_string_literal: true

require "cgi/escape"

module Paceline
  module Report
    module Html
      # A piece of HTML. Whatever else goes into one is escaped, so that names stay text.
      class Markup
        attr_reader :to_s #: String

        # Content may be text, markup, nil, or lists of those.
        #
        #: (String, *untyped, **untyped) -> Markup
        def self.tag(name, *content, **attributes)
          pairs = attributes.compact.map { |key, value| %( #{key.to_s.tr("_", "-")}="#{escape(value)}") }
          new("<#{name}#{pairs.join}>#{join(content)}</#{name}>")
        end

        #: (Array[untyped]) -> Markup
        def self.join(content) = new(content.flatten.map { |part| part.is_a?(Markup) ? part.to_s : escape(part) }.join)

        #: (untyped) -> String
        def self.escape(value) = CGI.escapeHTML(value.to_s.dup.force_encoding("UTF-8").scrub.gsub(/[^[:print:]\n\t]/, " "))

        #: (String) -> void
        def initialize(html)
          @to_s = html
        end
      end
    end
  end
end
