# frozen_string_literal: true

module Paceline
  module Host
    # Reads what /proc and /sys say about the whole machine. `root` is "/", or a folder with a
    # saved copy of those files. What cannot be read is nil. ProcFs reads about single processes.
    class KernelFiles
      # Positions in the first line of /proc/stat.
      IDLE = 3
      IO_WAIT = 4
      STEAL = 7

      # @rbs @root: String

      #: (?String) -> void
      def initialize(root = "/")
        @root = root
      end

      # Whether these are the files of the running machine.
      #
      #: () -> bool
      def live? = @root == "/"

      #: (String) -> String?
      def read(path)
        text = TextFile.peek(File.join(@root, path)).strip
        text unless text.empty?
      end

      # The first group of a pattern in a file.
      #
      #: (String, Regexp) -> String?
      def find(path, pattern) = read(path)&.slice(pattern, 1)

      # The text of each file that matches, by its path.
      #
      #: (String) -> Hash[String, String]
      def all(pattern)
        Dir.glob(pattern, base: @root).sort.to_h { |path| [path, read(path)] }.compact
      end

      # True for a file that holds 1, and false for one that holds 0.
      #
      #: (String) -> bool?
      def switch(path) = {"0" => false, "1" => true}[read(path).to_s]

      #: (String) -> String?
      def sysctl(name)
        find("proc/sys/#{name.tr(".", "/")}", /\A(\d+(?:\s+\d+)*)\z/)&.split&.join(" ")
      end

      # A line of /proc/meminfo, in bytes.
      #
      #: (String) -> Integer?
      def meminfo(name)
        kilobytes = find("proc/meminfo", /^#{name}:\s*(\d+)/)
        kilobytes.to_i * 1024 if kilobytes
      end

      # The folder of this process's control group, in version 2.
      #
      #: () -> String
      def cgroup = "sys/fs/cgroup#{find("proc/self/cgroup", /^0::(.*)/)}"

      # The CPU time that the hypervisor has given to other machines since boot.
      #
      #: () -> Float?
      def steal_seconds
        ticks = cpu_ticks
        ticks.fetch(STEAL) * ProcFs::TICK if ticks
      end

      # The same, as a share of the time in which a core had work.
      #
      #: () -> Float?
      def steal_share
        ticks = cpu_ticks or return
        working = ticks.sum - ticks.fetch(IDLE) - ticks.fetch(IO_WAIT)
        ticks.fetch(STEAL).fdiv(working).to_f if working.positive?
      end

      # The type of the file system at each mount point. The kernel escapes spaces in octal.
      #
      #: () -> Hash[String, String]
      def mounts
        read("proc/self/mounts").to_s.lines.map(&:split).to_h do |fields|
          point = fields.fetch(1).gsub(/\\[0-7]{3}/) { |code| code.delete("\\").oct.chr }
          [point, fields.fetch(2)]
        end
      end

      private

      #: () -> Array[Integer]?
      def cpu_ticks = find("proc/stat", /\Acpu((?: +\d{1,19}){8})/)&.split&.map(&:to_i)
    end
  end
end
