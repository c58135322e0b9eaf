# frozen_string_literal: true

module Paceline
  module Stores
    # The CPU time of a database server that all variants share. They take turns, and a turn
    # ends only when the server is idle. So all CPU time since the last turn belongs to this one.
    class CpuMeter
      # @rbs @tree: Sandbox::ProcessTree
      # @rbs @idle: Sandbox::Idle
      # @rbs @lock: Mutex
      # @rbs @taken: Float

      #: (Integer) -> void
      def initialize(pid)
        @tree = Sandbox::ProcessTree.new(pid)
        @idle = Sandbox::Idle.new(@tree)
        @lock = Mutex.new
        @taken = @tree.cpu_seconds
      end

      # Waits until the server is idle, and returns the seconds for which it was busy.
      # The lock is needed because variants boot in parallel threads.
      #
      #: () -> Float
      def wait = @lock.synchronize { @idle.wait(0.0) }

      #: () -> bool
      def restless? = @idle.restless

      # The CPU seconds since the last call.
      #
      #: () -> Float
      def take
        @lock.synchronize do
          before = @taken
          @taken = @tree.cpu_seconds
          @taken - before
        end
      end

      #: () -> void
      def close = @tree.close
    end
  end
end
