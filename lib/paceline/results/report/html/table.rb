# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Rows of text as a table that can be sorted. An interval is also drawn.
      class Table
        INTERVAL = /\A([+-][\d.]+)% to (?:over )?([+-][\d.]+)%\z/
        DIFFERENCE = /\A([\d,.]+) \(([+-][\d.]+%)\)\z/
        FIGURE = /\A([-+]?[\d.]|over \+|[-?]?\z|too (few|often))/

        # Bars end at twice or half the baseline, so that one large change does not flatten the rest.
        FURTHEST = Math.log(2)

        # @rbs @heading: Array[String]
        # @rbs @body: Array[Array[String]]
        # @rbs @words: Array[bool]
        # @rbs @reach: Float

        #: (Tables::table) -> void
        def initialize(rows)
          @heading = rows.fetch(0)
          @body = rows.drop(1)
          @words = @heading.each_index.map { |column| Tables.words?(rows, column) || @body.any? { |row| !row[column].to_s.match?(FIGURE) } }
          @reach = (@body.flatten.flat_map { |text| ends(text.to_s) }.map(&:abs).max.to_f * 1.05).clamp(0.01, FURTHEST)
        end

        #: () -> Markup
        def to_markup
          heading = @heading.each_with_index.map do |text, column|
            Markup.tag("th", Markup.tag("button", breakable(text), type: "button"), scope: "col", class: ("words" if @words[column]))
          end
          rows = @body.map { |row| Markup.tag("tr", row.each_with_index.map { |text, column| cell(text.to_s, column, row) }) }
          Markup.tag("div", Markup.tag("table", Markup.tag("thead", Markup.tag("tr", heading)), Markup.tag("tbody", rows)),
            class: stacked? ? "table stacked" : "table", style: "--columns: #{[@heading.size - 1, 1].max}")
        end

        private

        # Whether a phone has no room for a row's name beside the rest.
        #
        #: () -> bool
        def stacked? = @heading.size > 3 || @words.drop(1).any?

        # A variant's name may wrap between its knobs and values.
        #
        #: (String) -> Array[untyped]
        def breakable(text) = text.to_s.scrub.split(/(?<=[,=])/).flat_map { |part| [part, Markup.new("<wbr>")] }[0...-1].to_a

        #: (String, Integer, Array[String]) -> Markup
        def cell(text, column, row)
          return Markup.tag("td", Markup.tag("span", text, class: "outcome #{text}"), class: "words") if outcome?(text, column)
          return Markup.tag("td", text, class: (@heading[column] == "histogram") ? "words bars" : "words") if @words[column]

          value, difference = DIFFERENCE.match(text)&.captures
          value ? Markup.tag("td", value, " ", Markup.tag("small", difference)) : Markup.tag("td", text, bar(text, row))
        end

        #: (String, Integer) -> bool
        def outcome?(text, column) = @heading[column] == "outcome" && Chart::OUTCOMES.include?(text)

        # As logarithms of the ratio to the baseline.
        #
        #: (String) -> Array[Float]
        def ends(text) = INTERVAL.match(text).to_a.drop(1).map { |percent| Math.log([1 + percent.to_f / 100, 1e-4].max) }

        #: (String, Array[String]) -> Markup?
        def bar(text, row)
          low, high = ends(text).map { |edge| 50 + 50 * edge / @reach }
          return unless low && high

          cut = [("cut-left" if low < 0), ("cut-right" if high > 100)].compact
          place = format("left: %.1f%%; right: %.1f%%", low.clamp(0.0, 97.0), 100 - high.clamp(0.0, 100.0))
          range = Markup.tag("i", style: place, class: (cut.join(" ") if cut.any?))
          Markup.tag("span", range, class: "range #{(row.drop(1) & Chart::OUTCOMES).last}", aria_hidden: "true")
        end
      end
    end
  end
end
