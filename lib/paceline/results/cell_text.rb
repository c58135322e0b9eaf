# frozen_string_literal: true

module Paceline
  # Writes a Cell as plain text. Each output format then escapes that text in its own way.
  module CellText
    LONGEST_BAR = 40

    class << self
      #: (Cell::t) -> String
      def of(cell)
        case cell
        when String then cell
        when Cell::Number then number(cell.value, cell.style)
        when Cell::Count then Figures.whole(cell.value)
        when Cell::Amount then "#{Figures.number(cell.value)} #{cell.unit}"
        when Cell::Share then share(cell.value, cell.decimals)
        when Cell::Change then Figures.change(cell.value)
        when Cell::Interval then Figures.range(cell.low, cell.high)
        when Cell::Span then "#{of(cell.from)} to #{of(cell.to)}"
        when Cell::Compared then "#{Figures.number(cell.value)} (#{Figures.change(cell.change)})"
        when Cell::Move then "#{number(cell.before)} → #{number(cell.after)} #{cell.unit}".rstrip
        when Cell::Picture then cell.scale.draw(cell.interval.low, cell.change, cell.interval.high)
        when Cell::Outcome then cell.name.to_s
        when Cell::Bar then "\u2588" * (cell.value * LONGEST_BAR).ceil
        else cell.text
        end
      end

      # If the row has an outcome, its change is written to go with it.
      #
      #: (Table::row) -> Array[String]
      def row(cells)
        outcome = Cell.outcome(cells)
        cells.map do |cell|
          next of(cell) unless outcome && cell.is_a?(Cell::Change)

          Figures.judged(cell.value, outcome)
        end
      end

      # A table's heading and rows.
      #
      #: (Table) -> Array[Array[String]]
      def grid(table) = [table.heading, *table.rows.map { |cells| row(cells) }]

      private

      #: (Float?, ?Symbol?) -> String
      def number(value, style = nil)
        return "-" unless value

        case style
        when :signed then Figures.signed(value)
        when :estimate then "~#{Figures.number(value)}"
        when :hundredths then format("%.2f", value)
        when :exact then format("%.10g", value)
        else Figures.number(value)
        end
      end

      #: (Float?, Integer?) -> String
      def share(value, decimals) = value ? Figures.percent(value, decimals) : "-"
    end
  end
end
