# frozen_string_literal: true

require "etc"

module Paceline
  module Sandbox
    # The CPU time, memory and activity of some processes and their descendants, from /proc.
    # It is asked after every request, so it keeps its files open, and looks for new
    # threads and processes only when the kernel has given out a new id.
    class ProcessTree
      TICK = 1.0 / (Etc.sysconf(Etc::SC_CLK_TCK) || 100)

      # @rbs @roots: Array[Integer]
      # @rbs @loadavg: File
      # @rbs @newest: String?
      # @rbs @pids: Array[Integer]
      # @rbs @threads: Hash[String, File]
      # @rbs @reaped: Float

      #: (*Integer) -> (ProcessTree | PsTree)
      def self.of(*pids) = File.exist?("/proc/self/task") ? new(*pids) : PsTree.new(*pids)

      #: (*Integer) -> void
      def initialize(*roots)
        @roots = roots
        @loadavg = File.open("/proc/loadavg")
        @pids = []
        @threads = {}
        @reaped = 0.0
      end

      # From now on, this process and its descendants count too.
      #
      #: (Integer) -> void
      def adopt(pid)
        @roots << pid
        @newest = nil
      end

      #: () -> Array[Integer]
      def pids
        newest = @loadavg.pread(128, 0).split.last
        refresh unless newest == @newest
        @newest = newest
        @pids
      end

      # To the nanosecond, and with the children that have ended.
      #
      #: () -> Float
      def cpu_seconds
        live = pids.map { |pid| cpu_clock(pid) }
        return live.compact.sum(@reaped) if live.all?

        @newest = nil
        pids.filter_map { |pid| cpu_clock(pid) }.sum(@reaped)
      end

      # Whether a thread runs, waits for a core or waits for the disk.
      #
      #: () -> bool
      def busy?
        pids
        @threads.each_value.any? do |file|
          "RD".include?(state(file.pread(96, 0)))
        rescue Errno::ESRCH, EOFError
          false
        end
      end

      # The proportional set size, which counts a shared page once.
      #
      #: () -> Float
      def memory_mb = Usage.megabytes(pids, "pss")

      #: () -> void
      def close
        [@loadavg, *@threads.values].each(&:close)
      end

      private

      # Linux has a CPU clock for each process, with an id made from the pid.
      #
      #: (Integer) -> Float?
      def cpu_clock(pid)
        Process.clock_gettime((~pid << 3) | 2)
      rescue Errno::EINVAL
        nil
      end

      #: (String) -> String
      def state(stat) = stat[stat.rindex(") ").to_i + 2] || "X"

      #: () -> void
      def refresh
        all = @roots.flat_map { |root| family(root) }
        @pids = all - @roots.select { |root| warden?(root) }
        @reaped = all.sum { |pid| fields(pid)[13, 2].to_a.sum(&:to_i) } * TICK
        paths = all.flat_map { |pid| tasks(pid).map { |task| "#{task}/stat" } }
        (@threads.keys - paths).each { |path| @threads.delete(path)&.close }
        (paths - @threads.keys).each do |path|
          @threads[path] = File.open(path)
        rescue Errno::ENOENT, Errno::ESRCH
          next
        end
      end

      # A warden's own time and memory are Paceline's. Those of the orphans that it adopts are not.
      #
      #: (Integer) -> bool
      def warden?(pid) = TextFile.peek("/proc/#{pid}/comm").chomp == Warden::Main::NAME

      #: (Integer) -> Array[Integer]
      def family(pid) = [pid, *children(pid).flat_map { |child| family(child) }]

      #: (Integer) -> Array[Integer]
      def children(pid)
        if File.exist?("/proc/thread-self/children")
          return tasks(pid).flat_map { |task| TextFile.peek("#{task}/children").split.map(&:to_i) }
        end

        Dir.glob("[0-9]*", base: "/proc").map(&:to_i).select { |other| fields(other)[1].to_i == pid }
      end

      #: (Integer) -> Array[String]
      def tasks(pid) = Dir.glob("/proc/#{pid}/task/*")

      # Those after the name, which may hold spaces.
      #
      #: (Integer) -> Array[String]
      def fields(pid) = TextFile.peek("/proc/#{pid}/stat").rpartition(") ").last.split
    end
  end
end
