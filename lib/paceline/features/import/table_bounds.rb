# frozen_string_literal: true

module Paceline
  module Import
    # Tells a file's header and its rows of values from the titles above them and the totals below.
    class TableBounds
      SUMMARIES = /\A(total|sum|mean|average|avg|median|min|max|sd|std?\.? ?dev\w*|variance):?\z/i

      attr_reader :header #: Array[String]?

      # Each with the number of its line.
      attr_reader :body #: Array[[Integer, Array[String]]]

      #: (String, Array[[Integer, Array[String]]]) -> void
      def initialize(path, rows)
        start = first_values(rows) or raise InputError, "#{path} holds no numbers. Give one a line, or a column for each variant."
        @header = (rows.fetch(start - 1).last if start.positive?)
        @body = without_summaries(rows.drop(start).reject { |_, cells| cells == header })
        body.pop if total?
        @header = nil if width > 1 && header.to_a.grep(/./).size < 2
      end

      # That of most rows, or of the header if some rows fill it.
      #
      #: () -> Integer
      def width
        usual, = body.map { |_, cells| filled(cells) }.tally.max_by { |size, count| [count, size] }
        named = filled(header.to_a)
        [usual.to_i, (body.any? { |_, cells| cells.size >= named }) ? named : 0].max
      end

      private

      # A word such as `sum` names a variant where it comes again, in a column that holds no numbers.
      #
      #: (Array[[Integer, Array[String]]]) -> Array[[Integer, Array[String]]]
      def without_summaries(rows)
        counts = Hash.new do |found, index|
          column = rows.map { |_, cells| cells[index].to_s.downcase }
          found[index] = (column.any? { |cell| Notation.number?(cell) }) ? {} : column.tally
        end #: Hash[Integer, Hash[String, Integer]]
        rows.reject { |_, cells| cells.each_with_index.any? { |cell, index| cell.match?(SUMMARIES) && counts[index].fetch(cell.downcase, 1) == 1 } }
      end

      #: (Array[String]) -> Integer
      def filled(cells) = cells.rindex { |cell| !cell.empty? }&.succ || 0

      #: (Array[[Integer, Array[String]]]) -> Integer?
      def first_values(rows)
        start = rows.index { |_, cells| cells.any? { |cell| Notation.number?(cell) } } or return
        start -= 1 while start.positive? && values?(rows.fetch(start - 1).last, rows.drop(start))
        headed = rows.first(start).any? { |_, cells| cells.grep(/./).size > 1 }
        (!headed && names?(rows.fetch(start).last, rows.drop(start + 1).map(&:last))) ? start + 1 : start
      end

      # A first row without its number is still no header, if a later row has its variant's name.
      #
      #: (Array[String], Array[[Integer, Array[String]]]) -> bool
      def values?(row, later)
        row.size > 1 && later.any? { |_, cells| cells != row && row.zip(cells).any? { |cell, other| !cell.empty? && cell == other } }
      end

      # Variants may be named by numbers, as versions are. A word above a number gives
      # such a header away, and so do numbers that are nothing like those below them.
      #
      #: (Array[String], Array[Array[String]]) -> bool
      def names?(row, later)
        return false if later.empty? || row.size < 2
        return true if row.zip(later.fetch(0)).any? { |cell, under| Notation.number?(under.to_s) && !Notation.number?(cell) && !Notation.missing?(cell) }

        later.size > 2 && row.uniq == row && row.each_with_index.all? do |cell, index|
          least, most = later.map { |cells| size(cells[index]) }.select(&:positive?).minmax
          cell.match?(/\A\d+(\.\d\d?)?\z/) && least && most && !cell.to_f.between?(least / 5, most * 20)
        end
      end

      # Whether the last row is the sum of the others.
      #
      #: () -> bool
      def total?
        *rows, last = body.map(&:last)
        numbers = last.to_a.each_index.select { |index| size(last.to_a[index]).positive? }
        rows.size > 3 && numbers.any? && numbers.all? { |index| (rows.sum(0.0) { |cells| size(cells[index]) } / size(last.to_a[index]) - 1).abs < 0.002 }
      end

      #: (String?) -> Float
      def size(cell) = cell.to_s.tr(",", ".").to_f
    end
  end
end
