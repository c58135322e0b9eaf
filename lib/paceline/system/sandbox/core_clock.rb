# frozen_string_literal: true

module Paceline
  module Sandbox
    # A stopwatch for a process tree. It tells how long the tree ran on a core, and how long it
    # was ready to run while another process had the core.
    class CoreClock
      # @rbs @tree: ProcessTree
      # @rbs @cpu_at_start: Float
      # @rbs @threads_at_start: Hash[String, [Float, Float]]

      # False if the kernel does not count these times.
      #
      #: () -> bool
      def self.available? = TextFile.peek("/proc/self/schedstat").to_i.positive?

      #: (ProcessTree) -> void
      def initialize(tree)
        @tree = tree
        start
      end

      #: () -> void
      def start
        @cpu_at_start = @tree.cpu_seconds
        @threads_at_start = @tree.thread_times
      end

      # A thread that has ended takes its times with it. Its CPU time is still in the tree's.
      #
      #: () -> Load::CoreTime
      def read
        ran = queued = 0.0
        @tree.thread_times.each do |thread, (running, waiting)|
          before = @threads_at_start[thread] || [0.0, 0.0]
          ran += running - before[0]
          queued += waiting - before[1]
        end
        cpu = @tree.cpu_seconds - @cpu_at_start
        Load::CoreTime.new(cpu: cpu, queued: queued, unseen: [cpu - ran, 0.0].max)
      end
    end
  end
end
