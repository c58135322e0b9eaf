# frozen_string_literal: true

module Paceline
  module Import
    # Finds a file's header and its rows of values, without the titles above and totals below.
    class TableBounds
      SUMMARIES = /\A(total|sum|mean|average|avg|median|min|max|sd|std?\.? ?dev\w*|variance):?\z/i

      attr_reader :header #: Array[String]?

      # Each with the number of its line.
      attr_reader :body #: Array[CsvReader::row]

      #: (String, Array[CsvReader::row]) -> void
      def initialize(path, rows)
        start = first_values(rows)
        unless start
          raise InputError.new("#{path} holds no numbers.", code: :bad_file, file: path,
            remedy: "Give one a line, or a column for each variant.")
        end

        @header = (rows.fetch(start - 1).last if start.positive?)
        @body = without_summaries(rows.drop(start).reject { |_, cells| cells == header })
        body.pop if total?
        @header = nil if width > 1 && header.to_a.grep(/./).size < 2
      end

      # The number of columns: that of most rows, or that of the header if some row fills it.
      #
      #: () -> Integer
      def width
        usual, = body.map { |_, cells| filled(cells) }.tally.max_by { |size, count| [count, size] }
        named = filled(header.to_a)
        [usual.to_i, (body.any? { |_, cells| cells.size >= named }) ? named : 0].max
      end

      private

      # Drops rows such as `sum`. If the word repeats in a column with no numbers, it is a
      # variant's name, and its rows are kept.
      #
      #: (Array[CsvReader::row]) -> Array[CsvReader::row]
      def without_summaries(rows)
        counts = {} #: Hash[Integer, Hash[String, Integer]]
        rows.reject do |_, cells|
          cells.each_with_index.any? do |cell, index|
            next false unless cell.match?(SUMMARIES)

            (counts[index] ||= word_counts(rows, index)).fetch(cell.downcase, 1) == 1
          end
        end
      end

      # How often each word is in a column. Empty if the column has a number.
      #
      #: (Array[CsvReader::row], Integer) -> Hash[String, Integer]
      def word_counts(rows, index)
        column = rows.map { |_, cells| cells[index].to_s.downcase }
        (column.any? { |cell| NumberFormat.number?(cell) }) ? {} : column.tally
      end

      #: (Array[String]) -> Integer
      def filled(cells) = cells.rindex { |cell| !cell.empty? }&.succ || 0

      #: (Array[CsvReader::row]) -> Integer?
      def first_values(rows)
        start = rows.index { |_, cells| cells.any? { |cell| NumberFormat.number?(cell) } }
        return unless start

        start -= 1 while start.positive? && values?(rows.fetch(start - 1).last, rows.drop(start))
        return start if rows.first(start).any? { |_, cells| cells.grep(/./).size > 1 }

        header?(rows.fetch(start).last, rows.drop(start + 1).map(&:last)) ? start + 1 : start
      end

      # A row with no number is a row of values if a later row has the same variant name.
      #
      #: (Array[String], Array[CsvReader::row]) -> bool
      def values?(row, later)
        row.size > 1 && later.any? do |_, cells|
          cells != row && row.zip(cells).any? { |cell, other| !cell.empty? && cell == other }
        end
      end

      # A header may hold numbers, such as versions. It is recognised by a word above a number,
      # or by numbers that are far from those below them.
      #
      #: (Array[String], Array[Array[String]]) -> bool
      def header?(row, later)
        return false if later.empty? || row.size < 2
        return true if row.zip(later.fetch(0)).any? { |cell, under| heads?(cell, under.to_s) }

        later.size > 2 && row.uniq == row && row.each_with_index.all? do |cell, index|
          least, most = later.map { |cells| size(cells[index]) }.select(&:positive?).minmax
          far = least && most && !cell.to_f.between?(least / 5, most * 20)
          far && cell.match?(/\A\d+(\.\d\d?)?\z/)
        end
      end

      #: (String, String) -> bool
      def heads?(cell, under)
        NumberFormat.number?(under) && !NumberFormat.number?(cell) && !NumberFormat.missing?(cell)
      end

      # Whether the last row is the sum of the others.
      #
      #: () -> bool
      def total?
        *rows, last = body.map(&:last)
        totals = last.to_a.map { |cell| size(cell) }
        indexes = totals.each_index.select { |index| totals.fetch(index).positive? }
        rows.size > 3 && indexes.any? && indexes.all? do |index|
          sum = rows.sum(0.0) { |cells| size(cells[index]) }
          (sum / totals.fetch(index) - 1).abs < 0.002
        end
      end

      #: (String?) -> Float
      def size(cell) = cell.to_s.tr(",", ".").to_f
    end
  end
end
