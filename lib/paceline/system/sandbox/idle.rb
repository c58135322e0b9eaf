# frozen_string_literal: true

module Paceline
  module Sandbox
    # Waits until a process tree has finished all the work that a request started.
    class Idle
      POLL = 0.0001

      # The longest wait, in seconds.
      PATIENCE = 5.0

      # A tree that wakes this often in the quiet time probably runs a timer, so the wait ends.
      WAKES = 3

      # True if the tree was ever still busy at the end of the longest wait.
      attr_reader :restless #: bool

      # @rbs @tree: ProcessTree
      # @rbs @patience: Float

      #: (ProcessTree) -> void
      def initialize(tree)
        @tree = tree
        @patience = PATIENCE
        @restless = false
      end

      # Returns the seconds for which the tree was still busy. It must then rest for `quiet`
      # seconds, which catches work that starts after a pause.
      #
      #: (Float) -> Float
      def wait(quiet)
        start = Clock.now
        busy_until = wait_for_rest(start) || start
        WAKES.times do
          break unless quiet.positive? && wakes_within?(quiet)

          busy_until = wait_for_rest(start) || Clock.now
        end
        busy_until - start
      end

      private

      # Returns when the tree was last seen busy, or nil if it was at rest from the start.
      #
      #: (Float) -> Float?
      def wait_for_rest(start)
        last_busy = nil #: Float?
        until resting?
          now = Clock.now
          return give_up(now) if now - start > @patience

          last_busy = now
          sleep((now - start) / 50 + POLL)
        end
        @patience = PATIENCE
        last_busy
      end

      # Threads are read one by one, and one may wake another that was read already. Then the
      # CPU clock has moved.
      #
      #: () -> bool
      def resting?
        cpu = @tree.cpu_seconds
        !@tree.busy? && @tree.cpu_seconds == cpu
      end

      #: (Float) -> bool
      def wakes_within?(seconds)
        cpu = @tree.cpu_seconds
        Clock.wait_until(seconds, every: seconds / 8) { @tree.busy? || @tree.cpu_seconds != cpu }
      end

      # Later waits are short, until the tree has been seen at rest again.
      #
      #: (Float) -> Float
      def give_up(now)
        @restless = true
        @patience = POLL
        now
      end
    end
  end
end
