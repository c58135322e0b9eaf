# frozen_string_literal: true

require "io/console"

module Paceline
  module Memory
    # Shows each look: as a live table on a terminal, and as one line of totals anywhere else.
    class WatchScreen
      # @rbs @io: IO
      # @rbs @live: bool
      # @rbs @drawn: Integer

      #: (IO) -> void
      def initialize(io)
        @io = io
        @live = io.tty? && ENV["TERM"] != "dumb"
        @drawn = 0
      end

      #: (Array[WatchRow]) -> void
      def show(rows)
        return draw(rows) if @live
        return if rows.empty?

        total = WatchRow.total(rows)
        parts = [["PSS", total.pss_mb, " MB"], ["RSS", total.rss_mb, " MB"],
          ["CPU %", total.cpu_percent, ""]] #: Array[[String, Float?, String]]
        known = parts.filter_map do |label, value, unit|
          "#{label} #{Figures.number(value)}#{unit}" if value
        end
        @io.puts("#{total.seconds.round(1)} s: #{rows.size} running, #{known.join(", ")}")
      end

      #: () -> void
      def clear
        @io.print("\r\e[#{@drawn}A\e[J") if @drawn.positive?
        @drawn = 0
      end

      private

      # The largest come first, as not all may fit.
      #
      #: (Array[WatchRow]) -> void
      def draw(rows)
        height, width = @io.winsize
        height = 24 unless height.positive?
        width = 80 unless width.positive?
        shown = rows.max_by([height - 3, 1].max, &:size_mb)
        lines = [
          line("pid", "sizes in MB", WatchRow::FIGURES.values),
          *shown.map { |row| line(row.pid.to_s, row.name, figures(row)) },
          line("", "all #{rows.size}", figures(WatchRow.total(rows)))
        ]
        clear
        @io.print(lines.map { |text| "#{text[0, width - 1]}\n" }.join)
        @drawn = lines.size
      end

      #: (WatchRow) -> Array[String]
      def figures(row) = row.figures.map { |figure| figure ? format("%.1f", figure) : "-" }

      #: (String, String, Array[String]) -> String
      def line(pid, name, cells)
        format("%7s %-14.14s", pid, name) + cells.map { |cell| cell.rjust(8) }.join
      end
    end
  end
end
