# frozen_string_literal: true

module Paceline
  module Experiment
    # Adds up the seconds that a command spends in each phase. While threads are in different
    # phases, they share each second, so the sum is never more than the time that has passed.
    class Timesheet
      # @rbs @seconds: Hash[String, Float]
      # @rbs @phases: Hash[Thread, String]
      # @rbs @since: Float
      # @rbs @lock: Thread::Mutex

      #: () -> void
      def initialize
        @seconds = Hash.new(0.0)
        @phases = {}
        @since = Clock.now
        @lock = Thread::Mutex.new
      end

      # The calling thread starts a phase, or with nil ends its last one.
      #
      #: (String?) -> void
      def enter(phase)
        @lock.synchronize do
          book
          phase ? @phases[Thread.current] = phase : @phases.delete(Thread.current)
        end
      end

      # By phase, up to now.
      #
      #: () -> Hash[String, Float]
      def seconds
        @lock.synchronize do
          book
          @seconds.dup
        end
      end

      private

      #: () -> void
      def book
        now = Clock.now
        @phases.each_value { |phase| @seconds[phase] += (now - @since) / @phases.size }
        @phases.select! { |thread, _| thread.alive? }
        @since = now
      end
    end
  end
end
