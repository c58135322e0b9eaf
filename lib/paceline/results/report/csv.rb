# frozen_string_literal: true

require "csv"
require "stringio"

module Paceline
  module Report
    # Every request of a run, a row each. It is written as it is read, as there may be many millions.
    module Csv
      HEADING = %w[round variant endpoint phase start_s time_ms wait_ms status bytes redirected failure].freeze #: Array[String]
      ROW = "%s,%s,%s,%.6f,%.4f,%.4f,%d,%d,%s,%s\n"
      CHUNK = 1 << 16

      class << self
        #: (Result) -> String
        def render(result) = StringIO.new(+"").tap { |io| write(result, io) }.string

        #: (Result, untyped) -> void
        def write(result, io)
          io.write("#{HEADING.join(",")}\n")
          result.run.rounds.each.with_index(1) do |round, number|
            Logs.of(round).each do |part, path|
              write_log(path, "#{number},#{cell(part.record.fetch("name"))}", result.run.endpoints.map { |name| cell(name) }, io)
            end
          end
        end

        private

        #: (String, String, Array[String], untyped) -> void
        def write_log(path, opening, endpoints, io)
          rows = +""
          Load::RequestLog.each(path) do |sample|
            rows << format(ROW, opening, endpoints[sample.endpoint], sample.phase.name, sample.start, sample.seconds * 1000,
              sample.wait * 1000, sample.status, sample.bytes, sample.redirected, sample.failure)
            next if rows.bytesize < CHUNK

            io.write(rows)
            rows.clear
          end
          io.write(rows)
        end

        # A spreadsheet takes what follows an apostrophe as text, and not as a formula.
        #
        #: (String) -> String
        def cell(name) = CSV::Row.new([], [Figures.printable(name).sub(/\A(?=\s*[=+\-@])/, "'")]).to_csv.chomp
      end
    end
  end
end
