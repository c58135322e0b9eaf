# frozen_string_literal: true

require "json"

module Paceline
  module Report
    module Html
      # An exhibit's place on the page, with the data from which the browser draws it.
      class Figure
        # @rbs @exhibit: Exhibit

        #: (Exhibit) -> void
        def initialize(exhibit)
          @exhibit = exhibit
        end

        #: () -> Markup
        def to_markup
          text = Markup.tag("p", @exhibit.caption) if @exhibit.caption
          caption = Markup.tag("figcaption", Markup.tag("h3", @exhibit.title), text)
          data = Markup.tag("script", Markup.new(json), type: "application/json")
          Markup.tag("figure", caption, Markup.tag("div", class: "drawing"), data,
            class: @exhibit.chart ? "chart" : "widget", data_widget: @exhibit.widget)
        end

        private

        # Each `<` is escaped, so that nothing in the data can end the script element.
        #
        #: () -> String
        def json
          data = plain(@exhibit.chart || @exhibit.data)
          JSON.generate(data, max_nesting: false).gsub("<") { "\\u003c" }
        end

        # JSON allows no infinity and no invalid text. Floats are rounded to keep the page small.
        #
        #: (untyped) -> untyped
        def plain(value)
          case value
          when Hash then value.to_h { |key, inner| [plain(key), plain(inner)] }
          when Array then value.map { |inner| plain(inner) }
          when Float then value.round(6) if value.finite?
          when String then Utf8.scrub(value)
          else value
          end
        end
      end
    end
  end
end
