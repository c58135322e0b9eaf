# frozen_string_literal: true

module Paceline
  module Import
    # Finds the variants in a file's rows: a column for each, or one column that
    # names the variant and one that holds the value.
    class VariantColumns
      COUNTERS = /\A(|\#|no\.?|nr\.?|n|i|id|index|run|round|trial|iteration|sample|pair|repeat|
        date|timestamp)\z/xi
      VARIANTS = /\A(variant|name|group|label|version|command|case|config)s?\z/i
      VALUES = /\A((value|result|measurement|score|time|duration|elapsed)s?
        ([\ _(\[]+#{NumberFormat::UNITS}[)\]]?)?|#{NumberFormat::UNITS}|[rfi]ps)\z/xi

      # @rbs @path: String
      # @rbs @header: Array[String]?
      # @rbs @body: Array[CsvReader::row]
      # @rbs @width: Integer
      # @rbs @format: NumberFormat

      #: (String, String) -> void
      def initialize(path, text)
        if text.start_with?("command,mean,stddev")
          raise InputError.new("#{path} has only hyperfine's summaries, which carry no interval.",
            code: :bad_file, file: path, remedy: "Use its --export-json.")
        end

        @path = path
        table = TableBounds.new(path, RowReader.new(path, text).rows)
        @header = table.header
        @body = table.body
        @width = table.width
      end

      #: () -> Array[Column]
      def columns
        check_widths
        used = (0...@width).reject { |index| counter?(index) || cells(index).all?(&:empty?) }
        label = label(used)
        labels_repeat = label && cells(label).uniq.size.between?(2, @body.size - 1)
        return by_label(label, used - [label]) if label && labels_repeat

        by_column(used.reject { |index| index == label || words?(index) })
      end

      private

      # The column that names the variants. If one of two columns is headed as the values, it is
      # the other one, even if that holds numbers.
      #
      #: (Array[Integer]) -> Integer?
      def label(used)
        others = used.reject { |index| heading(index)&.match?(VALUES) }
        used.find { |index| heading(index)&.match?(VARIANTS) } ||
          used.find { |index| words?(index) } ||
          (others.first if used.size == 2 && others.size == 1)
      end

      #: (Integer) -> String?
      def heading(index) = @header&.[](index)

      #: (Integer) -> Array[String]
      def cells(index) = @body.map { |_, cells| cells[index].to_s }

      #: (Integer) -> bool
      def words?(index) = @width > 1 && cells(index).none? { |cell| NumberFormat.number?(cell) }

      # True if the column only numbers the rows.
      #
      #: (Integer) -> bool
      def counter?(index)
        return false if @width == 1
        return true if heading(index)&.match?(COUNTERS) && (@width > 2 || index.zero?)

        return false unless index.zero? && @width > 2 && @body.size > 2

        [0, 1].any? { |first| cells(0) == (first...first + @body.size).map(&:to_s) }
      end

      #: () -> void
      def check_widths
        too_wide = @body.find { |_, cells| cells.drop(@width).any?(/./) }
        too_wide ||= @body.first if @header && @header.to_a.size < @width
        return unless too_wide

        raise InputError.new("#{@path}:#{too_wide.first}: this row has more values than the " \
          "header or the other rows.", code: :bad_file, file: @path, line: too_wide.first,
          remedy: "With decimal commas, separate them by semicolons.")
      end

      #: (Array[Integer]) -> void
      def detect_format(indexes)
        headings = indexes.map { |index| heading(index) }
        @format = NumberFormat.new(indexes.flat_map { |index| cells(index) }, headings)
        number = @format.ambiguous_number
        return unless number

        line, = @body.find { |_, cells| cells.any? { |cell| cell.start_with?(number) } }
        raise InputError.new("#{@path}:#{line}: `#{number}` could be #{number.tr(",", ".")} " \
          "or #{number.delete(",.")}.", code: :bad_file, file: @path, line: line,
          remedy: "Save the numbers without marks for thousands, " \
            "or with another number of decimals.")
      end

      #: (Array[Integer]) -> Array[Column]
      def by_column(indexes)
        detect_format(indexes)
        indexes.map do |index|
          unnamed = (indexes.size == 1) ? File.basename(@path, ".*") : "column #{index + 1}"
          Column.new(heading(index) || unnamed, values(@body, index), @format.metric)
        end
      end

      # Names that differ only in letter case are one variant.
      #
      #: (Integer, Array[Integer]) -> Array[Column]
      def by_label(label, others)
        index = others.find { |other| heading(other)&.match?(VALUES) }
        index ||= only(others.reject { |other| words?(other) })
        line, = @body.find { |_, cells| cells[label].to_s.empty? }
        if line
          raise InputError.new("#{@path}:#{line}: this row names no variant.", code: :bad_file,
            file: @path, line: line, remedy: "Fill that in, or remove the row.")
        end

        detect_format([index])
        groups = @body.group_by { |_, cells| cells.fetch(label).downcase.delete_suffix(".") }.values
        groups.zip(aligned(groups)).map do |rows, ordered|
          Column.new(rows.fetch(0).last.fetch(label), values(ordered.to_a, index), @format.metric)
        end
      end

      # Pairs are matched by position, so numbered rows are sorted by their numbers. If the
      # variants have equally many rows but lack different numbers, an empty row fills each gap.
      #
      #: (Array[Array[CsvReader::row]]) -> Array[Array[CsvReader::row]]
      def aligned(groups)
        counter = @header&.index { |name| name.match?(COUNTERS) }
        return groups unless counter

        numbered = groups.map { |rows| rows.to_h { |row| [row.last[counter].to_i, row] } }
        all = numbered.flat_map(&:keys)
        same_size = (groups.map(&:size) + numbered.map(&:size)).uniq.size == 1
        unless same_size && all.uniq.size < all.size
          return groups.map { |rows| rows.sort_by { |line, cells| [cells[counter].to_i, line] } }
        end

        numbered.map { |rows| all.uniq.sort.map { |number| rows[number] || [0, [""]] } }
      end

      #: (Array[Integer]) -> Integer
      def only(indexes)
        return indexes.fetch(0) if indexes.size == 1

        raise InputError.new("#{@path} has #{indexes.size} " \
          "columns of numbers beside the variant's name.", code: :bad_file, file: @path,
          remedy: "Head the one to judge with `value`, " \
            "or remove the column of words if each is a variant.")
      end

      #: (Array[CsvReader::row], Integer) -> Array[Float?]
      def values(rows, index)
        rows.map do |line, cells|
          @format.read(cells[index].to_s, heading(index), "#{@path}:#{line}")
        end
      end
    end
  end
end
