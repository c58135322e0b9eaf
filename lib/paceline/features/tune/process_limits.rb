# frozen_string_literal: true

module Paceline
  module Tune
    # Kills a server or command that passes a ceiling of memory, and all of them at a deadline.
    # It watches from a thread, since a boot or a request may never return.
    class ProcessLimits
      PAUSE = 0.2

      # @rbs @deadline: Float
      # @rbs @ceiling_mb: Float
      # @rbs @runaway_mb: Float?

      # Whatever the ceiling, no variant may take all of this machine.
      #
      #: (Float, ?Float) -> void
      def initialize(deadline, ceiling_mb = Float::INFINITY)
        @deadline = deadline
        @ceiling_mb = [ceiling_mb, (Host::Memory.available_mb || Float::INFINITY) * 0.8].min.to_f
      end

      #: () -> bool
      def late? = Clock.now > @deadline

      # Whatever fails after the deadline has failed because of it.
      #
      #: [T] () { () -> T } -> T
      def watch
        tree = Sandbox::ProcessTree.new(Process.pid)
        older = tree.pids.dup
        thread = Thread.new { loop { patrol(tree, older) } }
        yield
      rescue Error => error
        raise(late? ? OutOfTime.new : explained(error))
      ensure
        thread&.kill&.join
        tree&.close
      end

      private

      #: (Error) -> Error
      def explained(error)
        size = @runaway_mb or return error
        return error unless error.is_a?(Dropout) || error.is_a?(FailedRequests)

        name = error.variant
        stopped = "was stopped at #{Figures.number(size)} MB"
        Dropout.new(name, "#{name} ran away with memory, and #{stopped}.")
      end

      #: (Sandbox::ProcessTree, Array[Integer]) -> void
      def patrol(tree, older)
        sleep PAUSE
        groups(tree.pids - older).each do |pids|
          size = excess(pids)
          @runaway_mb = size if size
          Sandbox::Watchdog.signal("KILL", pids) if size || late?
        end
      end

      # Each process that Paceline starts leads a group. A database's sessions are left alone.
      #
      #: (Array[Integer]) -> Array[Array[Integer]]
      def groups(pids)
        by_leader = pids.group_by { |pid| Host::ProcFs.stat(pid)&.group }.except(Process.getpgrp)
        by_leader.filter_map do |leader, members|
          members if leader && Host::ProcFs.stat(leader)&.parent == Process.pid
        end
      end

      # The RSS counts shared pages many times, but reading it does not slow the process.
      #
      #: (Array[Integer]) -> Float?
      def excess(pids)
        return if Host::ProcFs.rss_mb(pids) <= @ceiling_mb

        size = Host::ProcFs.pss_mb(pids)
        size if size > @ceiling_mb
      end
    end
  end
end
