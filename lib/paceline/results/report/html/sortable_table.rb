# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # A Table in HTML. Figures carry their value in `data-sort`, and intervals get a bar.
      class SortableTable
        # Bars end at twice or half the baseline. Else one large change would flatten the rest.
        FURTHEST = Math.log(2)

        # @rbs @table: Table
        # @rbs @words: Array[bool]
        # @rbs @scale: Float

        #: (Table) -> void
        def initialize(table)
          @table = table
          @words = table.heading.each_index.map { |column| table.words?(column) }
          intervals = table.rows.flatten(1).grep(Cell::Interval)
          furthest = intervals.flat_map { |interval| log_ends(interval) }.map(&:abs).max.to_f
          @scale = (furthest * 1.05).clamp(0.01, FURTHEST)
        end

        #: () -> Markup
        def to_markup
          body = Markup.tag("tbody", @table.rows.map { |cells| row(cells) })
          Markup.tag("div", Markup.tag("table", caption, heading, body),
            class: stacked? ? "table stacked" : "table",
            style: "--columns: #{[@table.heading.size - 1, 1].max}")
        end

        private

        # True if a phone has no room for a row's name beside its other cells.
        #
        #: () -> bool
        def stacked? = @table.heading.size > 3 || @words.drop(1).any?

        # A table without a title of its own is named by its first column.
        #
        #: () -> Markup?
        def caption
          Markup.tag("caption", @table.title) unless @table.title == @table.heading.first
        end

        #: () -> Markup
        def heading
          cells = @table.heading.each_with_index.map do |text, column|
            button = Markup.tag("button", breakable(text), type: "button")
            Markup.tag("th", button, scope: "col", class: ("words" if @words[column]))
          end
          Markup.tag("thead", Markup.tag("tr", cells))
        end

        # A variant's name may wrap between its knobs and values.
        #
        #: (String) -> Markup
        def breakable(text) = Markup.wrapping(text, /(?<=[,=])/)

        # If the row ends with an outcome, its interval gets that outcome's colour.
        #
        #: (Table::row) -> Markup
        def row(cells)
          last = cells.last
          outcome = last if last.is_a?(Cell::Outcome) && coloured?(last)
          texts = CellText.row(cells)
          tags = cells.each_with_index.map do |cell, column|
            classes = cell.is_a?(Cell::Bar) ? "words bars" : ("words" if @words[column])
            shown = content(cell, texts.fetch(column), outcome)
            Markup.tag("td", shown, class: classes, data_sort: sort_key(cell))
          end
          Markup.tag("tr", tags)
        end

        #: (Cell::t) -> String?
        def sort_key(cell)
          key = Cell.sort_key(cell)
          format("%.10g", key) if key&.finite?
        end

        #: (Cell::t, String, Cell::Outcome?) -> Markup::content
        def content(cell, text, outcome)
          case cell
          when Cell::Outcome
            coloured?(cell) ? Markup.tag("span", text, class: "outcome #{cell.name}") : text
          when Cell::Compared
            [Figures.number(cell.value), " ", Markup.tag("small", Figures.change(cell.change))]
          when Cell::Interval then [text, bar(cell, outcome)]
          else text
          end
        end

        #: (Cell::Outcome) -> bool
        def coloured?(outcome) = Chart::OUTCOMES.include?(outcome.name.to_s)

        # An interval's ends, as logarithms of the ratio to the baseline.
        #
        #: (Cell::Interval) -> Array[Float]
        def log_ends(interval)
          [interval.low, interval.high].map { |change| Math.log([1 + change, 1e-4].max) }
        end

        #: (Cell::Interval, Cell::Outcome?) -> Markup?
        def bar(interval, outcome)
          low, high = log_ends(interval).map { |edge| 50 + 50 * edge / @scale }
          return unless low && high

          cut = [("cut-left" if low < 0), ("cut-right" if high > 100)].compact
          left = low.clamp(0.0, 97.0)
          right = 100 - high.clamp(0.0, 100.0)
          place = format("left: %.1f%%; right: %.1f%%", left, right)
          range = Markup.tag("i", style: place, class: (cut.join(" ") if cut.any?))
          Markup.tag("span", range, class: "range #{outcome&.name}", aria_hidden: "true")
        end
      end
    end
  end
end
