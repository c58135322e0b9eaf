# frozen_string_literal: true

module Paceline
  module Memory
    # The same questions as ProcSource, answered by `ps` where there is no /proc. It knows no PSS, peak or swap.
    class PsSource
      # @rbs @rows: Hash[Integer, Array[String]]

      #: () -> void
      def initialize
        @rows = {}
      end

      #: () -> Array[Integer]
      def pids
        lines = IO.popen(%w[ps -A -ww -o pid= -o ppid= -o state= -o rss= -o vsz= -o time= -o args=], &:readlines)
        rows = lines.map { |line| line.scrub.strip.split(" ", 7) }.reject { |row| row.size < 7 || row.fetch(2).start_with?("Z") }
        (@rows = rows.to_h { |row| [row.fetch(0).to_i, row] }).keys
      end

      #: (Integer) -> WatchedProcess?
      def entry(pid)
        row = @rows[pid] or return
        days, _, time = row.fetch(5).rpartition("-")
        cpu = time.split(":").reduce(0.0) { |total, part| total * 60 + part.to_f } #: Float
        WatchedProcess.new(pid, row.fetch(1).to_i, "", cpu + days.to_f * 86_400.0, File.basename(row.fetch(6)[/\S*/].to_s))
      end

      #: (Integer) -> String
      def command(pid) = @rows[pid]&.last.to_s

      #: (Integer) -> Hash[String, Integer]
      def status(pid) = @rows[pid]&.then { |row| {"rss" => row.fetch(3).to_i * 1024, "virtual" => row.fetch(4).to_i * 1024} } || {}

      #: (Integer) -> Hash[String, Integer]
      def pages(pid) = {}
    end
  end
end
