# frozen_string_literal: true

module Paceline
  module Measurements
    # Finds the variants in a file's rows: a column for each, or one column that
    # names the variant and one that holds the value.
    class Table
      COUNTERS = /\A(|#|no\.?|nr\.?|n|i|id|index|run|round|trial|iteration|sample|pair|repeat|date|timestamp)\z/i
      VARIANTS = /\A(variant|name|group|label|version|command|case|config)s?\z/i
      SUMMARIES = /\A(total|sum|mean|average|avg|median|min|max|sd|std ?dev):?\z/i
      VALUES = /\A(value|result|measurement|score)s?\z/i

      # @rbs @path: String
      # @rbs @header: Array[String]?
      # @rbs @body: Array[[Integer, Array[String]]]
      # @rbs @notation: Notation

      # The line above the first number is the header, and any above that are titles.
      #
      #: (String, String) -> void
      def initialize(path, text)
        @path = path
        rows = Grid.new(path, text).rows
        start = first_values(rows) or raise InputError, "#{path} holds no numbers. Give one a line, or a column for each variant."
        @header = (rows.fetch(start - 1).last if start.positive?)
        @body = rows.drop(start).reject { |_, cells| cells == @header || cells.fetch(0).match?(SUMMARIES) }
        @header = nil if width > 1 && @header.to_a.grep(/./).size < 2
      end

      #: () -> Array[Column]
      def columns
        check_widths
        used = (0...width).reject { |index| counter?(index) || cells(index).all?(&:empty?) }
        label = used.find { |index| heading(index).to_s.match?(VARIANTS) } || used.find { |index| words?(index) }
        return long(label, used - [label]) if label && cells(label).uniq.size.between?(2, @body.size - 1)

        wide(used.reject { |index| index == label || words?(index) })
      end

      private

      # A header may be numbers too, as with versions, if a heading beside them gives it away.
      #
      #: (Array[[Integer, Array[String]]]) -> Integer?
      def first_values(rows)
        start = rows.index { |_, cells| cells.any? { |cell| Notation.number?(cell) } } or return
        start -= 1 while start.positive? && values?(rows.fetch(start - 1).last, rows.drop(start))
        below = rows[start + 1]&.last or return start
        named = rows.fetch(start).last.zip(below).any? do |cell, under|
          Notation.number?(under.to_s) && !Notation.number?(cell) && !Notation.missing?(cell)
        end
        (named && rows.first(start).none? { |_, cells| cells.grep(/./).size > 1 }) ? start + 1 : start
      end

      # A first row without its number is still no header, if a later row has its variant's name.
      #
      #: (Array[String], Array[[Integer, Array[String]]]) -> bool
      def values?(row, later)
        row.size > 1 && later.any? { |_, cells| cells != row && row.zip(cells).any? { |cell, other| !cell.empty? && cell == other } }
      end

      #: () -> Integer
      def width = [@body.map { |_, cells| cells.rindex { |cell| !cell.empty? }.to_i + 1 }.tally.max_by { |size, count| [count, size] }&.first, named].compact.max.to_i

      #: () -> Integer?
      def named = @header&.rindex { |cell| !cell.empty? }&.succ&.then { |size| size if @body.any? { |_, cells| cells.size >= size } }

      #: (Integer) -> String?
      def heading(index) = @header&.[](index)

      #: (Integer) -> Array[String]
      def cells(index) = @body.map { |_, cells| cells[index].to_s }

      #: (Integer) -> bool
      def words?(index) = width > 1 && cells(index).none? { |cell| Notation.number?(cell) }

      # A column that only numbers the rows is no variant.
      #
      #: (Integer) -> bool
      def counter?(index)
        return false if width == 1
        return true if heading(index)&.match?(COUNTERS) && (width > 2 || index.zero?)

        index.zero? && width > 2 && @body.size > 2 && [0, 1].any? { |first| cells(0) == (first...first + @body.size).map(&:to_s) }
      end

      #: () -> void
      def check_widths
        most = width
        line, = @body.find { |_, cells| cells.drop(most).any?(/./) } || (@body.first if @header && @header.to_a.size < most)
        raise InputError, "#{@path}:#{line}: this row has more values than the header or the other rows. With decimal commas, separate them by semicolons." if line
      end

      #: (Array[Integer]) -> Array[Column]
      def wide(indexes)
        @notation = Notation.new(indexes.flat_map { |index| cells(index) })
        indexes.map do |index|
          name = heading(index) || ((indexes.size == 1) ? File.basename(@path, ".*") : "column #{index + 1}")
          Column.new(name, values(@body, index), @notation.metric)
        end
      end

      # Names that differ only in letter case are one variant.
      #
      #: (Integer, Array[Integer]) -> Array[Column]
      def long(label, others)
        index = others.find { |other| heading(other).to_s.match?(VALUES) } || only(others.reject { |other| words?(other) })
        line, = @body.find { |_, cells| cells[label].to_s.empty? }
        raise InputError, "#{@path}:#{line}: this row names no variant. Fill that in, or remove the row." if line

        @notation = Notation.new(cells(index))
        @body.group_by { |_, cells| cells.fetch(label).downcase.delete_suffix(".") }.values.map do |rows|
          Column.new(rows.fetch(0).last.fetch(label), values(in_order(rows), index), @notation.metric)
        end
      end

      # Pairs are found by their place, so rows that are numbered go by their numbers.
      #
      #: (Array[[Integer, Array[String]]]) -> Array[[Integer, Array[String]]]
      def in_order(rows)
        counter = @header&.index { |name| name.match?(COUNTERS) } or return rows
        rows.sort_by { |line, cells| [cells[counter].to_i, line] }
      end

      #: (Array[Integer]) -> Integer
      def only(indexes)
        return indexes.fetch(0) if indexes.size == 1

        raise InputError, "#{@path} has #{indexes.size} columns of numbers beside the variant's name. " \
          "Head the one to judge with `value`, or remove the column of words if each is a variant."
      end

      #: (Array[[Integer, Array[String]]], Integer) -> Array[Float?]
      def values(rows, index)
        rows.map { |line, cells| @notation.read(cells[index].to_s) { |why| raise InputError, "#{@path}:#{line}: #{why}." } }
      end
    end
  end
end
