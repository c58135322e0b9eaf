# frozen_string_literal: true

module Paceline
  # Rows of cells under a heading. The first cell of a row names it.
  class Table
    # @rbs!
    #   type row = Array[Cell::t]

    attr_reader :heading #: Array[String]
    attr_reader :rows #: Array[row]

    # Names the table where a format folds it away.
    attr_reader :title #: String

    #: (Array[String], Array[row], ?title: String) -> void
    def initialize(heading, rows, title: heading.fetch(0))
      @heading = heading
      @rows = rows
      @title = title
    end

    #: () -> bool
    def empty? = rows.empty?

    # The same table with only its first rows.
    #
    #: (Integer) -> Table
    def first(count) = Table.new(heading, rows.first(count), title: title)

    # True if the column holds words, which are aligned left. Figures are aligned right.
    #
    #: (Integer) -> bool
    def words?(column)
      return true if column.zero?

      rows.map { |row| row.fetch(column) }.any? do |cell|
        [String, Cell::Outcome, Cell::Bar, Cell::Picture].any? { |kind| cell.is_a?(kind) }
      end
    end
  end
end
