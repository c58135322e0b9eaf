# frozen_string_literal: true

module Paceline
  module Host
    # The CPU time that the machine withheld over a stretch of time.
    class Pressure
      # @rbs @root: String
      # @rbs @steal: Float?
      # @rbs @throttled: Float?

      # `root` is where /proc and /sys are.
      #
      #: (?String) -> void
      def initialize(root = "/")
        @root = root
        @steal = steal
        @throttled = throttled
      end

      # Seconds that the hypervisor gave to others, and that a CPU quota held back.
      #
      #: () -> Hash[String, Float?]
      def since
        {"steal_s" => steal&.then { |now| now - @steal.to_f }, "throttled_s" => throttled&.then { |now| now - @throttled.to_f }}
      end

      private

      #: () -> Float?
      def steal = read("proc/stat").lines.first&.split&.[](8)&.then { |ticks| ticks.to_i * Sandbox::ProcessTree::TICK }

      #: () -> Float?
      def throttled
        group = read("proc/self/cgroup")[/^0::(.*)/, 1]
        stat = ["#{group}/cpu.stat", "cpu.stat", "cpu/cpu.stat"].map { |path| read("sys/fs/cgroup/#{path}") }.join
        stat[/^throttled_usec (\d+)/, 1]&.then { |micro| micro.to_i / 1e6 } ||
          stat[/^throttled_time (\d+)/, 1]&.then { |nano| nano.to_i / 1e9 }
      end

      #: (String) -> String
      def read(path) = TextFile.peek(File.join(@root, path))
    end
  end
end
