# frozen_string_literal: true

require "csv"

module Paceline
  module Import
    # The rows of a file of numbers, as a spreadsheet or a person saved it.
    class Grid
      SAMPLE = 200
      NO_ROW = /\A([[:space:],;|"-]*|\s*(#|```|"?sep=).*)\z/

      # Each with the number of its line. Blank lines and comments are left out.
      attr_reader :rows #: Array[[Integer, Array[String]]]

      # @rbs @path: String

      #: (String, String) -> void
      def initialize(path, text)
        @path = path
        plain = (text.ascii_only? ? text : text.unicode_normalize(:nfkc)).gsub(/\e\[[\d;]*m/, "")
        lines = plain.lines(chomp: true).each.with_index(1).reject { |line, _| line.match?(NO_ROW) }
        if lines.size > Sheet::LIMIT + SAMPLE
          raise InputError, "#{path} has over #{Figures.whole(Sheet::LIMIT)} lines. Average the values in batches first."
        end

        separator = separator(lines.map(&:first))
        @rows = lines.map { |line, number| [number, cells(line, separator, number)] }
      end

      private

      # A comma is the last choice, as it may be a decimal one.
      #
      #: (Array[String]) -> String?
      def separator(lines)
        sample = lines.first(SAMPLE).map { |line| line.gsub(/"[^"]*"/, "text").strip }
        most = ->(pattern) { sample.grep(pattern).size * 2 > sample.size } #: ^(Regexp) -> bool
        found = ["\t", ";", "|"].find { |sign| most.call(Regexp.union(sign)) }
        return found if found
        return " " if most.call(/\A[^\s,]+(,\d+)?( +[-+]?[\d.,]+)+\z/)

        "," if most.call(/,/) && !decimal_commas?(sample)
      end

      # Lines such as 12,5 are one number each, unless a heading just above names two columns.
      #
      #: (Array[String]) -> bool
      def decimal_commas?(lines)
        start = lines.index { |line| line.match?(/\A[-+]?\d/) } or return false
        lines.drop(start).all?(/\A[-+]?\d+(,\d+)?\s*[a-zμ]*\z/) && !(start.positive? && lines.fetch(start - 1).match?(/\A[^,]+,[^,]+\z/))
      end

      #: (String, String?, Integer) -> Array[String]
      def cells(line, separator, number)
        return line.split if separator == " "

        found = line.include?('"') ? CSV.parse_line(line, col_sep: separator || "\u0001", liberal_parsing: true).to_a : line.split(separator || "\n", -1)
        found.map { |cell| cell.to_s.gsub(/\A[[:space:]]+|[[:space:]]+\z/, "").sub(/\A"(.*)"\z/, "\\1") }
      rescue CSV::MalformedCSVError
        raise InputError, "#{@path}:#{number}: a quote is not closed. Check the quotes in that row."
      end
    end
  end
end
