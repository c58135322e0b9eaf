# frozen_string_literal: true

require "csv"

module Paceline
  module Report
    module Formats
      # One row for each request. Rows are written as they are read, as there may be millions.
      class Csv < Format
        HEADING = "round,variant,endpoint,phase,start_s,time_ms,wait_ms,status,bytes," \
          "redirected,failure\n"
        ROW = "%s,%s,%s,%.6f,%.4f,%.4f,%d,%d,%s,%s\n"
        CHUNK = 1 << 16

        #: (IO | StringIO) -> void
        def write(io)
          io.write(HEADING)
          run.rounds.each.with_index(1) do |round, number|
            round.measurements.each do |part|
              start = "#{number},#{field(part.name)}"
              path = part.requests_path
              extra = part.extra_path
              write_log(path, start, io) if path
              write_log(extra, start, io, phase: "extra") if extra
            end
          end
        end

        private

        #: (String, String, IO | StringIO, ?phase: String?) -> void
        def write_log(path, round_and_variant, io, phase: nil)
          endpoints = run.endpoints.map { |name| field(name) }
          rows = +""
          Load::RequestLog.each(path) do |sample|
            rows << format(ROW, round_and_variant, endpoints[sample.endpoint],
              phase || sample.phase.name, sample.start, sample.seconds * 1000, sample.wait * 1000,
              sample.status, sample.bytes, sample.redirected, sample.failure)
            next if rows.bytesize < CHUNK

            io.write(rows)
            rows.clear
          end
          io.write(rows)
        end

        # A name that looks like a formula gets an apostrophe, so a spreadsheet reads it as text.
        #
        #: (String) -> String
        def field(name)
          text = Figures.printable(name).sub(/\A(?=\s*[=+\-@])/, "'")
          CSV::Row.new([], [text]).to_csv.chomp
        end
      end
    end
  end
end
