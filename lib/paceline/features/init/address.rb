# frozen_string_literal: true

module Paceline
  module Init
    # Takes recorded paths and query strings apart, however they were escaped.
    module Address
      # Besides what a URL may not hold, what would read as a route's parameter.
      UNSAFE = /[^\x21-\x7e]|["'<>\\^`{|}:*()]|%(?!\h{2})/n
      ORIGIN = %r{\Ahttps?://[^/?#]*}in

      class << self
        # The path and query of a request's target, which HTTP also allows to be a whole URL.
        # Like Rails, it takes several slashes at the start for one. `*` and `host:port` stay as they are.
        #
        #: (String) -> String
        def origin_form(target)
          return target if target.start_with?("/") && !target.start_with?("//") && !target.include?("#")

          target.b.sub(ORIGIN, "/").sub(%r{\A/+}n, "/").sub(/#.*/mn, "")
        end

        #: (String) -> String
        def escape(text) = Utf8.from(text.b.gsub(UNSAFE) { |byte| format("%%%02X", byte.ord) })

        #: (String) -> String
        def decode(text) = Utf8.from(text.b.gsub(/%\h\h/n) { |code| code[1, 2].to_s.hex.chr })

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
