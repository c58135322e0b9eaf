# frozen_string_literal: true

module Paceline
  module Sandbox
    # Waits until a process tree has done all that a request set going.
    class Idle
      POLL = 0.0001
      PATIENCE = 5.0

      # How often a tree may wake in the quiet time before it is taken for a timer.
      WAKES = 3

      # Whether the tree was once still busy when patience ran out.
      attr_reader :restless #: bool

      # @rbs @tree: ProcessTree | PsTree
      # @rbs @patience: Float

      #: (ProcessTree | PsTree) -> void
      def initialize(tree)
        @tree = tree
        @patience = PATIENCE
        @restless = false
      end

      # The seconds for which it was still busy. It must then rest for `quiet`
      # seconds, which catches work that starts after a pause.
      #
      #: (Float) -> Float
      def wait(quiet)
        start = Clock.now
        busy_until = wait_out(start) || start
        WAKES.times do
          break unless quiet.positive? && wakes_within?(quiet)

          busy_until = wait_out(start) || Clock.now
        end
        busy_until - start
      end

      private

      # When the tree was last seen busy, if it was. Threads are read one by one,
      # and one may wake another behind our back; then the CPU clock has moved.
      #
      #: (Float) -> Float?
      def wait_out(start)
        seen = nil #: Float?
        until (cpu = @tree.cpu_seconds) && !@tree.busy? && @tree.cpu_seconds == cpu
          now = Clock.now
          return give_up(now) if now - start > @patience

          seen = now
          sleep((now - start) / 50 + POLL)
        end
        @patience = PATIENCE
        seen
      end

      #: (Float) -> bool
      def wakes_within?(seconds)
        cpu = @tree.cpu_seconds
        deadline = Clock.now + seconds
        sleep(seconds / 8) until (woke = @tree.busy? || @tree.cpu_seconds != cpu) || Clock.now >= deadline
        woke
      end

      # A tree that never rests is not waited for again until it has.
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
