# frozen_string_literal: true

require "uri"

module Paceline
  module Init
    # Splits, escapes and decodes recorded URLs. It accepts invalid ones too.
    module Url
      # Bytes that a URL may not contain, or that would look like a route's parameter.
      UNSAFE = /[^\x21-\x7e]|["'<>\\^`{|}:*()]|%(?!\h{2})/n
      ORIGIN = %r{\Ahttps?://[^/?#]*}in
      PARSER = URI::RFC2396_Parser.new #: URI::RFC2396_Parser

      class << self
        # The path and query of a request's target, which HTTP also allows to be a whole URL.
        # Like Rails, it treats several leading slashes as one. `*` and `host:port` do not change.
        #
        #: (String) -> String
        def origin_form(target)
          plain = target.start_with?("/") && !target.start_with?("//") && !target.include?("#")
          return target if plain

          target.b.sub(ORIGIN, "/").sub(%r{\A/+}n, "/").sub(/#.*/mn, "")
        end

        # A target without its query.
        #
        #: (String) -> String
        def path(target) = target.partition("?").first

        # True if `shown` is `asked` with a slug after it, as /posts/7-hello is for /posts/7.
        #
        #: (String, String) -> bool
        def longer_form?(asked, shown)
          return false if asked.include?("?")

          short = asked.chomp("/")
          short.count("/") > 1 && path(shown).start_with?("#{short}/", "#{short}-")
        end

        #: (String) -> String
        def escape(text) = Utf8.from(PARSER.escape(text.b, UNSAFE))

        #: (String) -> String
        def decode(text) = Utf8.from(PARSER.unescape(text.b))

        # The decoded names and values of a query string or a form's body.
        #
        #: (String) -> Array[[String, String]]
        def fields(query)
          query.b.tr("+", " ").split("&").reject(&:empty?).map do |field|
            name, _, value = field.partition("=")
            [decode(name), decode(value)]
          end
        end
      end
    end
  end
end
