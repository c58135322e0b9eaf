# frozen_string_literal: true

module Paceline
  module Sandbox
    # The CPU time, memory and activity of some processes and their descendants.
    #
    # It is asked after every request, so it keeps its files open. It looks for new threads and
    # processes only when the kernel has given out a new id.
    #
    # Without /proc the CPU clock stays at zero, so a result has no CPU time, and the tree never
    # looks busy.
    class ProcessTree
      # @rbs @roots: Array[Integer]
      # @rbs @loadavg: File?
      # @rbs @newest_id: String?
      # @rbs @pids: Array[Integer]
      # @rbs @thread_stats: Hash[String, File]
      # @rbs @thread_clocks: Hash[String, File]
      # @rbs @reaped_cpu_seconds: Float

      #: (*Integer) -> void
      def initialize(*roots)
        @roots = roots
        @loadavg = File.open("/proc/loadavg") if Host::ProcFs.available?
        @pids = []
        @thread_stats = {}
        @thread_clocks = {}
        @reaped_cpu_seconds = 0.0
      end

      # From now on, this process and its descendants count too.
      #
      #: (Integer) -> void
      def adopt(pid)
        @roots << pid
        @newest_id = nil
      end

      # The last field of /proc/loadavg is the id of the newest thread or process.
      #
      #: () -> Array[Integer]
      def pids
        loadavg = @loadavg or return listed_by(Host::Ps.new)
        newest_id = loadavg.pread(128, 0).split.last
        refresh unless newest_id == @newest_id
        @newest_id = newest_id
        @pids
      end

      # Exact to the nanosecond. It includes the children that have ended.
      #
      #: () -> Float
      def cpu_seconds
        return 0.0 unless @loadavg

        clocks = pids.map { |pid| cpu_clock(pid) }
        return clocks.compact.sum(@reaped_cpu_seconds) if clocks.all?

        # A process has ended, and its time has moved to its parent.
        @newest_id = nil
        pids.filter_map { |pid| cpu_clock(pid) }.sum(@reaped_cpu_seconds)
      end

      # Whether a thread runs, waits for a core or waits for the disk.
      #
      #: () -> bool
      def busy?
        return false unless @loadavg

        pids
        @thread_stats.each_value.any? { |file| thread_busy?(file) }
      end

      # For each thread that is known: the seconds that it has run, and has waited for a core.
      # Call `pids` first to learn of new threads.
      #
      #: () -> Hash[String, [Float, Float]]
      def thread_times
        keep_open(@thread_clocks, @thread_stats.keys, "schedstat")
        @thread_clocks.transform_values { |file| read_times(file) }.compact
      end

      # The proportional set size, which counts a shared page once.
      #
      # Without /proc it is the resident size of a single process, and nil for several. A sum
      # would count shared pages many times, and so show preloading as a loss.
      #
      #: () -> Float?
      def memory_mb
        return Host::ProcFs.pss_mb(pids) if @loadavg

        ps = Host::Ps.new
        found = listed_by(ps)
        ps.memory(found.fetch(0)).rss&.fdiv(Host::ProcFs::MB) if found.one?
      end

      #: () -> void
      def close
        @loadavg&.close
        @thread_stats.each_value(&:close)
        @thread_clocks.each_value(&:close)
      end

      private

      #: (Host::Ps) -> Array[Integer]
      def listed_by(ps)
        running = ps.pids
        @roots.flat_map { |root| family(ps, root) } & running
      end

      #: (Host::ProcFs::reader, Integer) -> Array[Integer]
      def family(reader, pid)
        [pid, *reader.children(pid).flat_map { |child| family(reader, child) }]
      end

      # A warden's own time and memory are Paceline's, so they are left out. The orphans that it
      # adopts do count.
      #
      #: () -> void
      def refresh
        all = @roots.flat_map { |root| family(Host::ProcFs, root) }
        stats = all.filter_map { |pid| Host::ProcFs.stat(pid) }
        wardens = stats.select { |stat| stat.name == Warden::Main::NAME }.map(&:pid)
        @pids = all - (@roots & wardens)
        @reaped_cpu_seconds = stats.sum(0.0, &:reaped_cpu_seconds)
        keep_open(@thread_stats, all.flat_map { |pid| Host::ProcFs.threads(pid) }, "stat")
      end

      # Makes `files` hold the file of that name in each of these folders, and no other.
      #
      #: (Hash[String, File], Array[String], String) -> void
      def keep_open(files, folders, name)
        (files.keys - folders).each { |folder| files.delete(folder)&.close }
        (folders - files.keys).each do |folder|
          files[folder] = File.open("#{folder}/#{name}")
        rescue Errno::ENOENT, Errno::ESRCH
          next
        end
      end

      #: (File) -> [Float, Float]?
      def read_times(file)
        ran, waited = file.pread(96, 0).split
        [ran.to_i / 1e9, waited.to_i / 1e9]
      rescue Errno::ESRCH, EOFError
        nil
      end

      # The state is the letter after the name. This runs too often to parse the other fields.
      #
      #: (File) -> bool
      def thread_busy?(file)
        stat = file.pread(96, 0)
        "RD".include?(stat[stat.rindex(") ").to_i + 2] || "X")
      rescue Errno::ESRCH, EOFError
        false
      end

      # Linux has a CPU clock for each process, with an id made from the pid.
      #
      #: (Integer) -> Float?
      def cpu_clock(pid)
        Process.clock_gettime((~pid << 3) | 2)
      rescue Errno::EINVAL
        nil
      end
    end
  end
end
