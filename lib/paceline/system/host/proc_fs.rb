# frozen_string_literal: true

require "etc"

module Paceline
  module Host
    # Reads what Linux's /proc says about processes. A process can end at any moment, so a
    # missing file is never an error. A warden loads this file without gems.
    module ProcFs
      # The unit of the CPU times in /proc, in seconds.
      TICK = 1.0 / (Etc.sysconf(Etc::SC_CLK_TCK) || 100)
      MB = 1 << 20

      # Metrics that need /proc. `ps` is too slow to run after each request, its CPU times are too
      # coarse, and it counts a shared page once for each process.
      METRICS = %w[cpu_ms memory_mb].freeze #: Array[String]

      # @rbs!
      #   type reader = singleton(ProcFs) | Ps

      class << self
        #: () -> bool
        def available? = File.exist?("/proc/self/task")

        # This reader, or one that asks `ps` on a system without /proc.
        #
        #: () -> reader
        def or_ps = available? ? ProcFs : Ps.new

        # Raises if the metric needs /proc and this system has none.
        #
        #: (String) -> void
        def check_metric(metric)
          return if available? || !METRICS.include?(metric)

          raise InputError.new("This system has no /proc, so #{metric} cannot be measured.",
            code: :unsupported, remedy: "Run this on Linux, for example in a container.")
        end

        #: () -> Array[Integer]
        def pids = Dir.glob("[0-9]*", base: "/proc").map(&:to_i)

        # The name is in brackets and may hold spaces. proc(5) lists the fields after it.
        #
        #: (Integer) -> ProcessStat?
        def stat(pid)
          head, _, tail = read(pid, "stat").rpartition(") ")
          state, *fields = tail.split(" ", 21)
          return if state.nil? || fields.size < 20

          numbers = fields.map(&:to_i)
          ProcessStat.new(
            pid: pid, parent: numbers.fetch(0), group: numbers.fetch(1), state: state,
            name: head.partition("(").last, started_at: numbers.fetch(18) * TICK,
            cpu_seconds: (numbers.fetch(10) + numbers.fetch(11)) * TICK,
            reaped_cpu_seconds: (numbers.fetch(12) + numbers.fetch(13)) * TICK
          )
        end

        #: (Integer) -> Array[String]
        def arguments(pid) = read(pid, "cmdline").split("\0")

        #: (Integer) -> String
        def command(pid) = arguments(pid).join(" ")

        # Some kernels are built without the `children` files.
        #
        #: (Integer) -> Array[Integer]
        def children(pid)
          unless File.exist?("/proc/thread-self/children")
            return pids.select { |other| stat(other)&.parent == pid }
          end

          threads(pid).flat_map { |folder| TextFile.peek("#{folder}/children").split.map(&:to_i) }
        end

        # The folder of each thread.
        #
        #: (Integer) -> Array[String]
        def threads(pid) = Dir.glob("/proc/#{pid}/task/*")

        # The id that the process has inside its container, or its own id outside one.
        #
        #: (Integer) -> Integer?
        def inner_pid(pid)
          status = read(pid, "status")
          line = status[/^NSpid:.*/] || status[/^Pid:.*/]
          line&.split&.last&.to_i
        end

        # This is cheap to read: the kernel keeps these counters up to date.
        #
        #: (Integer) -> ProcessMemory
        def memory(pid)
          status = read(pid, "status")
          ProcessMemory.new(
            rss: bytes(status, /^VmRSS:\s+(\d+)/), peak: bytes(status, /^VmHWM:\s+(\d+)/),
            virtual: bytes(status, /^VmSize:\s+(\d+)/), swap: bytes(status, /^VmSwap:\s+(\d+)/),
            anonymous: bytes(status, /^RssAnon:\s+(\d+)/)
          )
        end

        # This is slow to read: the kernel walks every page. Only the process's owner may ask.
        #
        #: (Integer) -> ProcessPages
        def pages(pid)
          rollup = read(pid, "smaps_rollup")
          ProcessPages.new(
            pss: bytes(rollup, /^Pss:\s+(\d+)/),
            private: bytes(rollup, /^Private_(?:Clean|Dirty):\s+(\d+)/),
            shared: bytes(rollup, /^Shared_(?:Clean|Dirty):\s+(\d+)/)
          )
        end

        # The resident size of several processes. A shared page counts once for each of them.
        #
        #: (Array[Integer]) -> Float
        def rss_mb(pids) = pids.sum { |pid| memory(pid).rss.to_i } / MB.to_f

        #: (Array[Integer]) -> Float
        def peak_rss_mb(pids) = pids.sum { |pid| memory(pid).peak.to_i } / MB.to_f

        # The proportional size of several processes. A shared page counts once in all.
        #
        #: (Array[Integer]) -> Float
        def pss_mb(pids) = pids.sum { |pid| pages(pid).pss.to_i } / MB.to_f

        # How long the main thread has been ready to run and had no core.
        #
        #: (Integer) -> Float
        def run_queue_seconds(pid) = read(pid, "schedstat").split[1].to_i / 1e9

        # The cores that the process may run on. Empty if that is not known.
        #
        #: (Integer) -> Array[Integer]
        def allowed_cores(pid)
          ranges = read(pid, "status")[/^Cpus_allowed_list:\s*(\S+)/, 1].to_s.split(",")
          ranges.flat_map { |range| (range.to_i..range.split("-").last.to_i).to_a }
        end

        # The bytes that it read from a disk or wrote to one. Reads from the cache do not count.
        #
        #: (Integer) -> Integer?
        def disk_bytes(pid) = total(read(pid, "io"), /^(?:read|write)_bytes: (\d+)/)

        #: (Integer) -> Array[String]
        def socket_inodes(pid)
          Dir.glob("/proc/#{pid}/fd/*").filter_map do |path|
            File.readlink(path)[/\Asocket:\[(\d+)\]/, 1]
          rescue SystemCallError
            nil
          end
        end

        private

        #: (Integer, String) -> String
        def read(pid, name) = TextFile.peek("/proc/#{pid}/#{name}")

        #: (String, Regexp) -> Integer?
        def bytes(text, pattern)
          kilobytes = total(text, pattern)
          kilobytes * 1024 if kilobytes
        end

        #: (String, Regexp) -> Integer?
        def total(text, pattern)
          found = text.scan(pattern).flatten
          found.sum(&:to_i) if found.any?
        end
      end
    end
  end
end
