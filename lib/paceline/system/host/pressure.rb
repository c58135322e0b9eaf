# frozen_string_literal: true

module Paceline
  module Host
    # The CPU time that was kept from this machine since the object was made.
    class Pressure
      # @rbs @files: KernelFiles
      # @rbs @steal: Float?
      # @rbs @throttled: Float?

      # `root` is the folder that holds /proc and /sys.
      #
      #: (?String) -> void
      def initialize(root = "/")
        @files = KernelFiles.new(root)
        @steal = @files.steal_seconds
        @throttled = throttled_seconds
      end

      # The seconds that the hypervisor gave to others, and those that a CPU quota held back.
      #
      #: () -> Hash[String, Float?]
      def since
        {
          "steal_s" => growth(@steal, @files.steal_seconds),
          "throttled_s" => growth(@throttled, throttled_seconds)
        }
      end

      private

      #: (Float?, Float?) -> Float?
      def growth(before, now) = now && (now - before.to_f)

      # Version 2 of control groups counts in microseconds, and version 1 in nanoseconds.
      #
      #: () -> Float?
      def throttled_seconds
        folders = [@files.cgroup, "sys/fs/cgroup", "sys/fs/cgroup/cpu"]
        stat = folders.map { |folder| @files.read("#{folder}/cpu.stat") }.join("\n")
        microseconds = stat[/^throttled_usec (\d+)/, 1]
        return microseconds.to_i / 1e6 if microseconds

        nanoseconds = stat[/^throttled_time (\d+)/, 1]
        nanoseconds.to_i / 1e9 if nanoseconds
      end
    end
  end
end
