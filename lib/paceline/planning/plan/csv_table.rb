# frozen_string_literal: true

require "csv"

module Paceline
  module Plan
    # Reads a CSV file with a header, as a spreadsheet or a person saved it.
    class CsvTable
      LIMIT_MB = 20
      SEPARATORS = [",", ";", "\t", "|"].freeze #: Array[String]

      # @rbs @path: String

      #: (String) -> void
      def initialize(path)
        @path = path
      end

      # Each row by column name. `wanted` are the columns that the scenario uses:
      # they tell the header from any title lines above it.
      #
      #: (Array[String]) -> Array[Hash[String, String]]
      def rows(wanted)
        lines = TextFile.read(@path, limit_mb: LIMIT_MB).lines
        start, separator = find_header(lines, wanted)
        (_, header), *body = parse(lines, start, separator)
        raise InputError, "#{@path} has a header and no rows. Add a row." if header.nil? || body.empty?

        columns = header.map { |cell| Scenario::Template.key(cell) }
        twice = wanted.find { |name| columns.count(name) > 1 }
        raise InputError, "#{@path}:#{start + 1}: two columns are named `#{twice}`. Rename one." if twice

        rows = body.reject { |_, cells| cells == header }.map { |line, cells| row(line, columns, cells, wanted) }
        with_whole_numbers(rows, wanted)
      end

      private

      #: (Array[String], Array[String]) -> [Integer, String]
      def find_header(lines, wanted)
        candidates = lines.first(30).each_index.reject { |index| lines.fetch(index).match?(/\A([\s,;]*|"?sep=.*\s*)\z/) }
        guesses = candidates.product(SEPARATORS).map do |index, separator|
          [index, separator, lines.fetch(index).split(separator).map { |cell| Scenario::Template.key(cell.delete('"')) }]
        end #: Array[[Integer, String, Array[String]]]
        raise InputError, "#{@path} is empty. Give it a header line and a row." if guesses.empty?

        index, separator, names = guesses.min_by { |line, _, cells| [(wanted - cells).size, line, -cells.size] } ||
          guesses.fetch(0)
        missing = (wanted - names).first
        if missing
          raise InputError, "#{@path}:#{index + 1}: there is no column `#{missing}`. " \
            "Add it to the header line, or mend the scenario."
        end

        [index, separator]
      end

      #: (Array[String], Integer, String) -> Array[[Integer, Array[String]]]
      def parse(lines, start, separator)
        csv = CSV.new(lines.drop(start).join, col_sep: separator, row_sep: "\n", liberal_parsing: true, strip: " ")
        rows = csv.map { |cells| [start + csv.lineno, cells.map(&:to_s)] } #: Array[[Integer, Array[String]]]
        rows.reject { |_, cells| cells.all? { |cell| cell.match?(/\A[[:space:]]*\z/) } }
      rescue CSV::MalformedCSVError => error
        raise InputError, "#{@path}:#{start + error.lineno}: #{error.message.sub(/ in line.*/, "")}. " \
          "Check the quotes in that row."
      end

      #: (Integer, Array[String], Array[String], Array[String]) -> Hash[String, String]
      def row(line, columns, cells, wanted)
        if cells.drop(columns.size).any? { |cell| !cell.empty? }
          raise InputError, "#{@path}:#{line}: this row has more values than the header. " \
            "Put quotes round a value that holds a separator."
        end
        values = columns.zip(cells).to_h { |name, cell| [name, cell.to_s.gsub(/\A[[:space:]]+|[[:space:]]+\z/, "")] }
        missing = wanted.find { |name| values.fetch(name).empty? }
        raise InputError, "#{@path}:#{line}: this row has no `#{missing}`. Fill it in or remove the row." if missing

        values
      end

      # Some tools save every id as 1200.0, which Rails would read as the id 1200 in the format 0.
      #
      #: (Array[Hash[String, String]], Array[String]) -> Array[Hash[String, String]]
      def with_whole_numbers(rows, wanted)
        whole = wanted.select { |name| name.match?(/(\A|_)id\z/) && rows.all? { |row| row.fetch(name).match?(/\A\d+\.0\z/) } }
        rows.each { |row| whole.each { |name| row[name] = row.fetch(name).delete_suffix(".0") } }
      end
    end
  end
end
