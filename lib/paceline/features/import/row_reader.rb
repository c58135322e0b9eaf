# frozen_string_literal: true

module Paceline
  module Import
    # The rows of a file of numbers, as a spreadsheet or a person saved it.
    class RowReader
      SAMPLE = 200

      # The separator for a file with one column. No text holds it.
      NO_SEPARATOR = "\u0001"

      # A blank row, a rule, a comment, a code fence or Excel's `sep=;`.
      NO_ROW = /\A([[:space:],;|"-]*|\s*((?!#{NumberFormat::SPREADSHEET_ERROR})#|```|"?sep=).*)\z/

      # Each with the number of its line. Blank lines and comments are left out.
      attr_reader :rows #: Array[CsvReader::row]

      #: (String, String) -> void
      def initialize(path, text)
        plain = (text.ascii_only? ? text : text.unicode_normalize(:nfkc)).gsub(/\e\[[\d;]*m/, "")
        all = plain.lines(chomp: true).map { |line| line.match?(NO_ROW) ? "" : line }
        lines = all.reject(&:empty?)
        if lines.size > Measurements::LIMIT + SAMPLE
          raise InputError.new("#{path} has over #{Figures.whole(Measurements::LIMIT)} lines.",
            code: :too_large, file: path, remedy: "Average the values in batches first.")
        end

        separator = separator(lines) || NO_SEPARATOR
        reader = CsvReader.new(path, separator: separator)
        @rows = (separator == " ") ? words(all) : reader.rows(all.join("\n"))
      end

      private

      # A comma is the last choice, as it may be a decimal one.
      #
      #: (Array[String]) -> String?
      def separator(lines)
        sample = lines.first(SAMPLE).map { |line| line.gsub(/"[^"]*"/, "text").strip }
        found = ["\t", ";", "|"].find { |sign| most?(sample, Regexp.union(sign)) }
        return found if found
        return " " if most?(sample, /\A[^\s,]+(,\d+)?( +[-+]?[\d.,]+)+\z/)

        "," if most?(sample, /,/) && !decimal_commas?(sample)
      end

      #: (Array[String], Regexp) -> bool
      def most?(lines, pattern) = lines.grep(pattern).size * 2 > lines.size

      # Lines such as 12,5 are one number each, unless a heading just above names two columns.
      #
      #: (Array[String]) -> bool
      def decimal_commas?(lines)
        start = lines.index { |line| line.match?(/\A[-+]?\d/) }
        return false unless start
        return false if start.positive? && lines.fetch(start - 1).match?(/\A[^,]+,[^,]+\z/)

        lines.drop(start).all?(/\A[-+]?\d+(,\d+)?\s*[a-zμ]*\z/)
      end

      # Rows whose cells are lined up with spaces.
      #
      #: (Array[String]) -> Array[CsvReader::row]
      def words(lines)
        lines.each_with_index.filter_map do |line, index|
          [index + 1, line.split] unless line.empty?
        end
      end
    end
  end
end
