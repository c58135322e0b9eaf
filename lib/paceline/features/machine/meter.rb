# frozen_string_literal: true

module Paceline
  module Machine
    # Repeats a unit of work for a time, and reports what that used. The time is fixed and not the
    # amount, so that even the slowest disk finishes within a minute.
    class Meter
      # @rbs @seconds: Float

      #: (Float) -> void
      def initialize(seconds)
        @seconds = seconds
      end

      # The block returns the number of units that it did. A child process counts once it has been
      # waited for.
      #
      #: () { () -> Integer } -> Hash[String, Float]
      def measure
        before = reading
        units = yield
        after = reading
        used = before.to_h { |name, value| [name, after.fetch(name, value) - value] }
        used.merge("units" => units.to_f)
      end

      # Runs the block at least once, and at most `most` times. Returns how often it ran.
      #
      #: (?Integer?) { () -> void } -> Integer
      def repeat(most = nil)
        deadline = Clock.now + @seconds
        1.step do |count|
          yield
          return count if count == most || Clock.now >= deadline
        end
        0
      end

      private

      #: () -> Hash[String, Float]
      def reading
        stored = Host::ProcFs.disk_bytes(Process.pid)&.to_f
        times = Process.times
        {
          "stored_bytes" => stored, "user_s" => times.utime + times.cutime,
          "system_s" => times.stime + times.cstime, "wall_s" => Clock.now
        }.compact
      end
    end
  end
end
