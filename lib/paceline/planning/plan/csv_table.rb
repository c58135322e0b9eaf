# frozen_string_literal: true

module Paceline
  module Plan
    # The rows of a scenario's CSV file, by column name. The file may have title lines above its
    # header, and any of the usual separators.
    class CsvTable
      LIMIT_MB = 20
      SEPARATORS = [",", ";", "\t", "|"].freeze #: Array[String]

      # The header must be among this many lines.
      HEADER_LINES = 30

      # A blank row, or Excel's `sep=;`.
      NO_HEADER = /\A([\s,;]*|"?sep=.*\s*)\z/

      # A line that may be the header, split by one separator.
      Header = Struct.new(
        :line, #: Integer
        :separator, #: String
        :names #: Array[String]
      )

      # @rbs @path: String

      #: (String) -> void
      def initialize(path)
        @path = path
      end

      # `wanted` are the columns that the scenario uses. The header is the line that names them.
      #
      #: (Array[String]) -> Array[Hash[String, String]]
      def rows(wanted)
        lines = TextFile.read(@path, limit_mb: LIMIT_MB).lines
        header = find_header(lines, wanted)
        reader = CsvReader.new(@path, separator: header.separator)
        first, *body = reader.rows(lines.drop(header.line - 1).join, first_line: header.line)
        if !first || body.empty?
          raise InputError.new("#{@path} has a header and no rows.", code: :bad_file, file: @path,
            remedy: "Add a row.")
        end

        columns = first.last.map { |cell| Scenario::Template.key(cell) }
        twice = wanted.find { |name| columns.count(name) > 1 }
        fail!(header.line, "two columns are named `#{twice}`.", "Rename one.") if twice

        body = body.reject { |_, cells| cells == first.last }
        with_whole_ids(body.map { |line, cells| row(line, columns, cells, wanted) }, wanted)
      end

      private

      #: (Integer, String, String) -> bot
      def fail!(line, problem, remedy)
        raise InputError.new("#{@path}:#{line}: #{problem}", code: :bad_file, file: @path,
          line: line, remedy: remedy)
      end

      #: (Array[String], Array[String]) -> Header
      def find_header(lines, wanted)
        best = possible_headers(lines).min_by do |header|
          [(wanted - header.names).size, header.line, -header.names.size]
        end
        unless best
          raise InputError.new("#{@path} is empty.", code: :bad_file, file: @path,
            remedy: "Give it a header line and a row.")
        end

        missing = (wanted - best.names).first
        return best unless missing

        fail!(best.line, "there is no column `#{missing}`.",
          "Add it to the header line, or fix the scenario.")
      end

      #: (Array[String]) -> Array[Header]
      def possible_headers(lines)
        lines.first(HEADER_LINES).each_with_index.flat_map do |text, index|
          separators = text.match?(NO_HEADER) ? [] : SEPARATORS #: Array[String]
          separators.map do |separator|
            names = text.delete('"').split(separator).map { |cell| Scenario::Template.key(cell) }
            Header.new(index + 1, separator, names)
          end
        end
      end

      #: (Integer, Array[String], Array[String], Array[String]) -> Hash[String, String]
      def row(line, columns, cells, wanted)
        unless cells.drop(columns.size).all?(&:empty?)
          fail!(line, "this row has more values than the header.",
            "Put quotes round a value that holds a separator.")
        end

        values = columns.zip(cells).to_h { |name, cell| [name, cell.to_s] }
        missing = wanted.find { |name| values.fetch(name).empty? }
        fail!(line, "this row has no `#{missing}`.", "Fill it in or remove the row.") if missing
        values
      end

      # Some tools save every id as 1200.0. Rails would read that as the id 1200 and the format 0.
      #
      #: (Array[Hash[String, String]], Array[String]) -> Array[Hash[String, String]]
      def with_whole_ids(rows, wanted)
        wanted.grep(/(\A|_)id\z/).each do |name|
          next unless rows.all? { |row| row.fetch(name).match?(/\A\d+\.0\z/) }

          rows.each { |row| row[name] = row.fetch(name).delete_suffix(".0") }
        end
        rows
      end
    end
  end
end
