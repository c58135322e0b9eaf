# frozen_string_literal: true

require "terminal-table"

module Paceline
  module Report
    # A Table for the terminal.
    module TextTable
      STYLE = {
        border_top: false, border_bottom: false, border_y: "", border_i: "",
        padding_left: 0, padding_right: 2
      }.freeze #: Hash[Symbol, bool | String | Integer]

      #: (Table) -> String
      def self.render(table)
        sides = table.heading.each_index.map { |column| table.words?(column) ? :left : :right }
        heading, *rows = CellText.grid(table).map do |row|
          row.zip(sides).map { |text, side| {value: Figures.printable(text), alignment: side} }
        end
        Terminal::Table.new(headings: heading, rows: rows, style: STYLE).to_s.gsub(/ +$/, "")
      end
    end
  end
end
