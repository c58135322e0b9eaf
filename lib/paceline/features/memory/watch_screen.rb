# frozen_string_literal: true

require "io/console"

module Paceline
  module Memory
    # The live table. It is drawn over itself on a terminal, and is one line of totals anywhere else.
    class WatchScreen
      HEADINGS = {
        "pss_mb" => "PSS", "rss_mb" => "RSS", "private_mb" => "private", "peak_mb" => "peak", "virtual_mb" => "virtual",
        "swap_mb" => "swap", "cpu_percent" => "CPU %"
      }.freeze #: Hash[String, String]

      # @rbs @io: IO
      # @rbs @live: bool
      # @rbs @drawn: Integer

      #: (Array[Hash[String, untyped]]) -> Hash[String, Float?]
      def self.total(rows)
        HEADINGS.keys.to_h { |column| [column, rows.filter_map { |row| row[column] }.reduce(:+)&.round(2)] }
      end

      #: (IO) -> void
      def initialize(io)
        @io = io
        @live = io.tty? && ENV["TERM"] != "dumb"
        @drawn = 0
      end

      #: (Array[Hash[String, untyped]]) -> void
      def show(rows)
        return draw(rows) if @live
        return if rows.empty?

        figures = WatchScreen.total(rows).slice("pss_mb", "rss_mb", "cpu_percent").compact
          .map { |column, value| "#{HEADINGS[column]} #{Figures.number(value)}#{" MB" if column.end_with?("mb")}" }
        @io.puts("#{rows.fetch(0).fetch("seconds").round(1)} s: #{rows.size} running, #{figures.join(", ")}")
      end

      #: () -> void
      def clear
        @io.print("\r\e[#{@drawn}A\e[J") if @drawn.positive?
        @drawn = 0
      end

      private

      # The largest come first, as not all may fit.
      #
      #: (Array[Hash[String, untyped]]) -> void
      def draw(rows)
        height, width = @io.winsize.zip([24, 80]).map { |size, usual| size.positive? ? size : usual }
        shown = rows.max_by([height.to_i - 3, 1].max) { |row| row["pss_mb"] || row["rss_mb"].to_f }
        lines = [line("pid", "sizes in MB", HEADINGS.values), *shown.map { |row| line(row["pid"], row["name"], figures(row)) },
          line("", "all #{rows.size}", figures(WatchScreen.total(rows)))]
        clear
        @io.print(lines.map { |text| "#{text[0, width.to_i - 1]}\n" }.join)
        @drawn = lines.size
      end

      #: (Hash[String, untyped]) -> Array[String]
      def figures(row) = HEADINGS.keys.map { |column| row[column] ? format("%.1f", row[column]) : "-" }

      #: (untyped, String, Array[String]) -> String
      def line(pid, name, cells) = format("%7s %-14.14s", pid, name) + cells.map { |cell| cell.rjust(8) }.join
    end
  end
end
