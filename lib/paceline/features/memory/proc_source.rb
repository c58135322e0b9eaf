# frozen_string_literal: true

module Paceline
  module Memory
    # The machine's processes, from /proc.
    class ProcSource
      #: () -> (ProcSource | PsSource)
      def self.here = File.exist?("/proc/self/status") ? new : PsSource.new

      # Starts a look.
      #
      #: () -> Array[Integer]
      def pids = Dir.children("/proc").map(&:to_i).select(&:positive?)

      # Nil if it has ended, even if its parent has not heard yet.
      #
      #: (Integer) -> WatchedProcess?
      def entry(pid)
        head, _, tail = TextFile.peek("/proc/#{pid}/stat").rpartition(") ")
        fields = tail.split(" ", 21)
        return if fields.size < 21 || "ZX".include?(fields.fetch(0))

        cpu = (fields.fetch(11).to_i + fields.fetch(12).to_i) * Sandbox::ProcessTree::TICK
        WatchedProcess.new(pid, fields.fetch(1).to_i, fields.fetch(19), cpu, head.partition("(").last)
      end

      #: (Integer) -> String
      def command(pid) = TextFile.peek("/proc/#{pid}/cmdline").tr("\0", " ")

      #: (Integer) -> Hash[String, Integer]
      def status(pid) = Sandbox::Usage.status(pid)

      #: (Integer) -> Hash[String, Integer]
      def pages(pid) = Sandbox::Usage.pages(pid)
    end
  end
end
