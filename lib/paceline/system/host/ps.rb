# frozen_string_literal: true

module Paceline
  module Host
    # Stands in for ProcFs on a system without /proc, such as macOS. `pids` runs `ps`, and the
    # other methods answer from that output.
    class Ps
      COLUMNS = %w[pid ppid pgid state rss vsz time args].freeze #: Array[String]

      # @rbs @rows: Hash[Integer, Hash[String, String]]

      #: () -> void
      def initialize
        @rows = {}
      end

      #: () -> Array[Integer]
      def pids
        flags = COLUMNS.flat_map { |column| ["-o", "#{column}="] }
        lines = IO.popen(["ps", "-A", "-ww", *flags], &:readlines) #: Array[String]
        @rows = lines.map { |line| parse(line) }.to_h { |row| [row.fetch("pid").to_i, row] }
        @rows.keys
      end

      #: (Integer) -> ProcessStat?
      def stat(pid)
        row = @rows[pid] or return

        ProcessStat.new(
          pid: pid, parent: row.fetch("ppid").to_i, group: row.fetch("pgid").to_i,
          state: row.fetch("state"), name: File.basename(command(pid).split.first.to_s),
          started_at: 0.0, cpu_seconds: seconds(row.fetch("time")), reaped_cpu_seconds: 0.0
        )
      end

      #: (Integer) -> String
      def command(pid) = @rows[pid]&.fetch("args").to_s

      #: (Integer) -> Array[Integer]
      def children(pid) = @rows.select { |_, row| row.fetch("ppid").to_i == pid }.keys

      #: (Integer) -> ProcessMemory
      def memory(pid)
        row = @rows[pid]
        rss, virtual = %w[rss vsz].map { |column| row.fetch(column).to_i * 1024 if row }
        ProcessMemory.new(rss: rss, virtual: virtual, peak: nil, swap: nil, anonymous: nil)
      end

      #: (Integer) -> ProcessPages
      def pages(pid) = ProcessPages.new(pss: nil, private: nil, shared: nil)

      private

      #: (String) -> Hash[String, String]
      def parse(line)
        values = line.scrub.strip.split(" ", COLUMNS.size)
        COLUMNS.zip(values).to_h { |column, value| [column, value.to_s] }
      end

      # `ps` prints a CPU time as [days-][hours:]minutes:seconds.
      #
      #: (String) -> Float
      def seconds(time)
        days, _, clock = time.rpartition("-")
        within_day = clock.split(":").reduce(0.0) { |total, part| total * 60 + part.to_f } #: Float
        days.to_f * 86_400.0 + within_day
      end
    end
  end
end
