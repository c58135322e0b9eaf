# frozen_string_literal: true

module Paceline
  module Memory
    # Turns processes into rows of figures. The kernel walks all of a process's pages for its
    # PSS, which is slow. So large processes take turns, and between two walks their PSS is
    # estimated from the growth of their anonymous pages.
    class WatchSampler
      # The share of a core that those walks may take.
      WALKING = 0.005

      Walk = Struct.new(
        :at, #: Float
        :anonymous, #: Integer
        :pages #: Host::ProcessPages
      )

      # @rbs @reader: Host::ProcFs::reader
      # @rbs @began: Float
      # @rbs @at: Float
      # @rbs @credit: Float
      # @rbs @before: Hash[Integer, Host::ProcessStat]
      # @rbs @walks: Hash[Integer, Walk]

      #: (Host::ProcFs::reader) -> void
      def initialize(reader)
        @reader = reader
        @began = @at = Clock.now
        @credit = 0.0
        @before = {}
        @walks = {}
      end

      #: (Array[Host::ProcessStat]) -> Array[WatchRow]
      def rows(processes)
        now = Clock.now
        by_pid = processes.to_h { |process| [process.pid, process] }
        memories = by_pid.to_h { |pid, _| [pid, @reader.memory(pid)] }
        memories.select! { |_, memory| memory.rss }
        walk(memories, now)
        rows = memories.map { |pid, memory| row(by_pid.fetch(pid), memory, now) }
        @before = by_pid
        @at = now
        rows
      end

      private

      # New processes are walked at once, and then those that have waited longest.
      #
      #: (Hash[Integer, Host::ProcessMemory], Float) -> void
      def walk(memories, now)
        @walks = @walks.slice(*memories.keys)
        @credit = [@credit, 0.0].min + (now - @at) * WALKING
        memories.sort_by { |pid, _| @walks[pid]&.at || -1.0 }.each do |pid, memory|
          known = @walks.key?(pid)
          break if known && @credit <= 0

          cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
          @walks[pid] = Walk.new(now, memory.anonymous.to_i, @reader.pages(pid))
          @credit -= Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) - cpu if known
        end
      end

      #: (Host::ProcessStat, Host::ProcessMemory, Float) -> WatchRow
      def row(process, memory, now)
        identity = [(now - @began).round(3), process.pid, process.parent, name(process)]
        megabytes = sizes(process.pid, memory).map { |size| size&.fdiv(1 << 20)&.round(2) }
        WatchRow.of([*identity, *megabytes, cpu_percent(process, now)])
      end

      # A command line may hold a secret, so only its first word is kept.
      #
      #: (Host::ProcessStat) -> String
      def name(process)
        program = @reader.command(process.pid)[/\A[^\s:]+/] || process.name
        Figures.printable(File.basename(program))
      end

      # In bytes, in the order of the columns.
      #
      #: (Integer, Host::ProcessMemory) -> Array[Integer?]
      def sizes(pid, memory)
        walk = @walks.fetch(pid)
        gained = memory.anonymous.to_i - walk.anonymous
        pss, unshared = [walk.pages.pss, walk.pages.private].map do |size|
          (size + gained).clamp(0, memory.rss.to_i) if size
        end
        [pss, memory.rss, unshared, memory.peak, memory.virtual, memory.swap]
      end

      #: (Host::ProcessStat, Float) -> Float?
      def cpu_percent(process, now)
        before = @before[process.pid] or return
        used = [process.cpu_seconds - before.cpu_seconds, 0.0].max
        (used * 100 / (now - @at)).round(1).to_f
      end
    end
  end
end
