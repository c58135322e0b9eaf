# frozen_string_literal: true

module Paceline
  module Sandbox
    # The same questions as ProcessTree, where there is no /proc. `ps` is too slow to ask after
    # each request, and its CPU times are too coarse. So CPU time and work after a response go unseen.
    class PsTree
      # The metrics that it cannot be relied on for.
      BLIND = %w[cpu_ms memory_mb].freeze #: Array[String]

      # @rbs @roots: Array[Integer]

      # Raises if a tree of processes on this system cannot give the metric.
      #
      #: (String) -> void
      def self.check(metric)
        return if File.exist?("/proc/self/task") || !BLIND.include?(metric)

        raise InputError, "This system has no /proc, so #{metric} cannot be measured rightly. " \
          "Run this on Linux, as in a container."
      end

      #: (*Integer) -> void
      def initialize(*roots)
        @roots = roots
      end

      #: (Integer) -> void
      def adopt(pid) = @roots << pid

      #: () -> Array[Integer]
      def pids = rows.map { |row| row.fetch(0) }

      # A clock that stands still gives no CPU time in a result.
      #
      #: () -> Float
      def cpu_seconds = 0.0

      #: () -> bool
      def busy? = false

      # The resident size of a single process. A sum over several would count a shared page
      # once for each, and show what saves memory, such as preloading, as a loss.
      #
      #: () -> Float?
      def memory_mb
        found = rows
        found.fetch(0).fetch(2) / 1024.0 if found.one?
      end

      #: () -> void
      def close = nil

      private

      #: () -> Array[Array[Integer]]
      def rows
        lines = IO.popen(%w[ps -A -o pid= -o ppid= -o rss=], &:readlines) #: Array[String]
        all = lines.map { |line| line.split.map(&:to_i) }
        @roots.flat_map { |root| family(all, root) }
      end

      #: (Array[Array[Integer]], Integer) -> Array[Array[Integer]]
      def family(all, pid)
        children = all.select { |row| row[1] == pid }
        all.select { |row| row[0] == pid } + children.flat_map { |row| family(all, row.fetch(0)) }
      end
    end
  end
end
