# frozen_string_literal: true

module Paceline
  module Stores
    # The CPU time of a database server that all variants share. They take turns, and a turn
    # ends only when the server is idle, so what it has used since the last turn is this one's.
    class Meter
      # @rbs @tree: Sandbox::ProcessTree
      # @rbs @idle: Sandbox::Idle
      # @rbs @lock: Mutex
      # @rbs @read: Float

      #: (Integer) -> void
      def initialize(pid)
        @tree = Sandbox::ProcessTree.new(pid)
        @idle = Sandbox::Idle.new(@tree)
        @lock = Mutex.new
        @read = @tree.cpu_seconds
      end

      # The seconds for which the server was still busy. Variants boot on threads of their own.
      #
      #: () -> Float
      def wait = @lock.synchronize { @idle.wait(0.0) }

      #: () -> bool
      def restless? = @idle.restless

      # The CPU seconds since they were last taken.
      #
      #: () -> Float
      def take
        @lock.synchronize do
          before = @read
          @read = @tree.cpu_seconds
          @read - before
        end
      end

      #: () -> void
      def close = @tree.close
    end
  end
end
