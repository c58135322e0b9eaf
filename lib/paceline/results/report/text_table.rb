# frozen_string_literal: true

require "terminal-table"

module Paceline
  module Report
    # A Table for the terminal.
    class TextTable
      GAP = 2
      STYLE = {
        border_top: false, border_bottom: false, border_y: "", border_i: "",
        padding_left: 0, padding_right: GAP
      }.freeze #: Hash[Symbol, bool | String | Integer]

      # A name is not cut to less than this.
      NARROWEST_NAME = 16

      # @rbs @table: Table
      # @rbs @screen: Screen
      # @rbs @grid: Array[Array[String]]

      #: (Table) -> String
      def self.render(table) = new(table, Screen.new).to_s

      #: (Table, Screen) -> void
      def initialize(table, screen)
        @table = table
        @screen = screen
        @grid = CellText.grid(table).map { |row| row.map { |text| Figures.printable(text) } }
      end

      # Every cell in full, with a rule under the heading.
      #
      #: () -> String
      def to_s
        heading, *rows = cells(@grid, @table.heading.each_index.to_a)
        draw(heading, rows)
      end

      # Lines that fit the screen. Long names are cut. If that is not enough, the values that a
      # change was made from are left out, and then its picture.
      #
      #: () -> Array[String]
      def fitted
        columns = @table.heading.each_index.to_a
        [Cell::Move, Cell::Picture].each do |kind|
          next if excess(columns) <= slack(columns).sum

          columns.reject! { |column| @table.rows.any? { |row| row.fetch(column).is_a?(kind) } }
        end
        heading, *rows = cells(shortened(columns), columns)
        heading&.each { |cell| cell[:value] = @screen.faint(cell.fetch(:value).to_s) }
        draw([], [heading, *rows]).lines(chomp: true)
      end

      private

      #: (Integer) -> Integer
      def width(column) = @grid.map { |row| Columns.width(row.fetch(column)) }.max.to_i

      #: (Array[Integer]) -> Integer
      def excess(columns) = columns.sum { |column| width(column) + GAP } - GAP - @screen.width

      # How much narrower each column can get.
      #
      #: (Array[Integer]) -> Array[Integer]
      def slack(columns)
        columns.map do |column|
          names = @table.rows.any? { |row| row.fetch(column).is_a?(String) }
          names ? [width(column) - NARROWEST_NAME, 0].max : 0
        end
      end

      # The widest columns of names give way first.
      #
      #: (Array[Integer]) -> Array[Array[String]]
      def shortened(columns)
        left = slack(columns)
        excess(columns).clamp(0, left.sum).times { left[left.index(left.max).to_i] -= 1 }
        texts = @grid.transpose
        columns.zip(slack(columns), left) do |column, before, after|
          own = texts.fetch(column)
          short = Columns.short_names(own, width(column) - before.to_i + after.to_i)
          texts[column] = own.map { |text| short.fetch(text, text) }
        end
        texts.transpose
      end

      #: (Array[Array[String]], Array[Integer]) -> Array[Array[Hash[Symbol, String | Symbol]]]
      def cells(grid, columns)
        sides = columns.to_h { |column| [column, @table.words?(column) ? :left : :right] }
        grid.zip([nil, *@table.rows]).map do |texts, row|
          outcome = Cell.outcome(row.to_a)
          columns.map do |column|
            tone = (outcome if tinted?(row.to_a[column]))
            {value: @screen.tint(texts.fetch(column), tone), alignment: sides.fetch(column)}
          end
        end
      end

      #: (Cell::t?) -> bool
      def tinted?(cell) = [Cell::Change, Cell::Picture, Cell::Outcome].any? { cell.is_a?(_1) }

      #: (untyped, untyped) -> String
      def draw(heading, rows)
        Terminal::Table.new(headings: heading, rows: rows, style: STYLE).to_s.gsub(/ +$/, "")
      end
    end
  end
end
