# frozen_string_literal: true

require "csv"

module Paceline
  # The one reader of CSV. It trims the cells and leaves out blank rows.
  class CsvReader
    # @rbs! type row = [Integer, Array[String]]

    OUTER_SPACE = /\A[[:space:]]+|[[:space:]]+\z/

    # @rbs @path: String
    # @rbs @separator: String

    # The path is only for messages.
    #
    #: (String, ?separator: String) -> void
    def initialize(path, separator: ",")
      @path = path
      @separator = separator
    end

    # The cells of each row, with the number of the line where the row starts.
    #
    #: (String, ?first_line: Integer) -> Array[row]
    def rows(text, first_line: 1)
      line = first_line
      rows = [] #: Array[row]
      csv = CSV.new(text, col_sep: @separator, row_sep: "\n", liberal_parsing: true, strip: " ")
      csv.each do |fields|
        cells = fields.map { |field| field.to_s.gsub(OUTER_SPACE, "") }
        rows << [line, cells] unless cells.all?(&:empty?)
        line += 1 + fields.sum { |field| field.to_s.count("\n") }
      end
      rows
    rescue CSV::MalformedCSVError
      raise InputError.new("#{@path}:#{line}: a quote is not closed.", code: :bad_file,
        file: @path, line: line, remedy: "Check the quotes in that row.")
    end
  end
end
