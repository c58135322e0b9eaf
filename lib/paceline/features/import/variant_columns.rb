# frozen_string_literal: true

module Paceline
  module Import
    # Finds the variants in a file's rows: a column for each, or one column that
    # names the variant and one that holds the value.
    class VariantColumns
      COUNTERS = /\A(|#|no\.?|nr\.?|n|i|id|index|run|round|trial|iteration|sample|pair|repeat|date|timestamp)\z/i
      VARIANTS = /\A(variant|name|group|label|version|command|case|config)s?\z/i
      VALUES = /\A((value|result|measurement|score|time|duration|elapsed)s?([ _(\[]+#{Notation::UNITS}[)\]]?)?|#{Notation::UNITS}|[rfi]ps)\z/i

      # @rbs @path: String
      # @rbs @header: Array[String]?
      # @rbs @body: Array[[Integer, Array[String]]]
      # @rbs @width: Integer
      # @rbs @notation: Notation

      #: (String, String) -> void
      def initialize(path, text)
        if text.start_with?("command,mean,stddev")
          raise InputError, "#{path} has only hyperfine's summaries, which carry no interval. Use its --export-json."
        end

        @path = path
        frame = TableBounds.new(path, Grid.new(path, text).rows)
        @header = frame.header
        @body = frame.body
        @width = frame.width
      end

      #: () -> Array[Column]
      def columns
        check_widths
        used = (0...@width).reject { |index| counter?(index) || cells(index).all?(&:empty?) }
        label = label(used)
        return long(label, used - [label]) if label && cells(label).uniq.size.between?(2, @body.size - 1)

        wide(used.reject { |index| index == label || words?(index) })
      end

      private

      # Beside a column that is headed as the values, the other one names them, though it may hold numbers.
      #
      #: (Array[Integer]) -> Integer?
      def label(used)
        others = used.reject { |index| heading(index)&.match?(VALUES) }
        used.find { |index| heading(index)&.match?(VARIANTS) } || used.find { |index| words?(index) } ||
          (others.first if used.size == 2 && others.size == 1)
      end

      #: (Integer) -> String?
      def heading(index) = @header&.[](index)

      #: (Integer) -> Array[String]
      def cells(index) = @body.map { |_, cells| cells[index].to_s }

      #: (Integer) -> bool
      def words?(index) = @width > 1 && cells(index).none? { |cell| Notation.number?(cell) }

      # A column that only numbers the rows is no variant.
      #
      #: (Integer) -> bool
      def counter?(index)
        return false if @width == 1
        return true if heading(index)&.match?(COUNTERS) && (@width > 2 || index.zero?)

        index.zero? && @width > 2 && @body.size > 2 && [0, 1].any? { |first| cells(0) == (first...first + @body.size).map(&:to_s) }
      end

      #: () -> void
      def check_widths
        line, = @body.find { |_, cells| cells.drop(@width).any?(/./) } || (@body.first if @header && @header.to_a.size < @width)
        return unless line

        raise InputError, "#{@path}:#{line}: this row has more values than the header or the other rows. " \
          "With decimal commas, separate them by semicolons."
      end

      #: (Array[Integer]) -> void
      def learn_notation(indexes)
        @notation = Notation.new(indexes.flat_map { |index| cells(index) }, indexes.map { |index| heading(index) })
        number = @notation.doubtful or return
        line, = @body.find { |_, cells| cells.any? { |cell| cell.start_with?(number) } }
        raise InputError, "#{@path}:#{line}: `#{number}` could be #{number.tr(",", ".")} or #{number.delete(",.")}. " \
          "Save the numbers without marks for thousands, or with another number of decimals."
      end

      #: (Array[Integer]) -> Array[Column]
      def wide(indexes)
        learn_notation(indexes)
        indexes.map do |index|
          name = heading(index) || ((indexes.size == 1) ? File.basename(@path, ".*") : "column #{index + 1}")
          Column.new(name, values(@body, index), @notation.metric)
        end
      end

      # Names that differ only in letter case are one variant.
      #
      #: (Integer, Array[Integer]) -> Array[Column]
      def long(label, others)
        index = others.find { |other| heading(other)&.match?(VALUES) } || only(others.reject { |other| words?(other) })
        line, = @body.find { |_, cells| cells[label].to_s.empty? }
        raise InputError, "#{@path}:#{line}: this row names no variant. Fill that in, or remove the row." if line

        learn_notation([index])
        groups = @body.group_by { |_, cells| cells.fetch(label).downcase.delete_suffix(".") }.values
        groups.zip(aligned(groups)).map do |rows, ordered|
          Column.new(rows.fetch(0).last.fetch(label), values(ordered.to_a, index), @notation.metric)
        end
      end

      # Pairs are found by their place, so rows that are numbered go by their numbers. Where the variants
      # have as many rows but each lacks another number, an empty row keeps the later pairs together.
      #
      #: (Array[Array[[Integer, Array[String]]]]) -> Array[Array[[Integer, Array[String]]]]
      def aligned(groups)
        counter = @header&.index { |name| name.match?(COUNTERS) } or return groups
        numbered = groups.map { |rows| rows.to_h { |row| [row.last[counter].to_i, row] } }
        all = numbered.flat_map(&:keys)
        shared = all.uniq.size < all.size && (groups.map(&:size) + numbered.map(&:size)).uniq.size == 1
        return groups.map { |rows| rows.sort_by { |line, cells| [cells[counter].to_i, line] } } unless shared

        numbered.map { |rows| all.uniq.sort.map { |number| rows[number] || [0, [""]] } }
      end

      #: (Array[Integer]) -> Integer
      def only(indexes)
        return indexes.fetch(0) if indexes.size == 1

        raise InputError, "#{@path} has #{indexes.size} columns of numbers beside the variant's name. " \
          "Head the one to judge with `value`, or remove the column of words if each is a variant."
      end

      #: (Array[[Integer, Array[String]]], Integer) -> Array[Float?]
      def values(rows, index)
        rows.map { |line, cells| @notation.read(cells[index].to_s, heading(index)) { |why| raise InputError, "#{@path}:#{line}: #{why}." } }
      end
    end
  end
end
