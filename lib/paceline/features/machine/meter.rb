# frozen_string_literal: true

module Paceline
  module Machine
    # Repeats a unit of work for a time, and tells what that took. A fixed time, and
    # not a fixed amount, keeps the slowest disk within the minute.
    class Meter
      # @rbs @seconds: Float

      #: (Float) -> void
      def initialize(seconds)
        @seconds = seconds
      end

      # The block gives the units that it did. Processes count once they have been waited for.
      #
      #: () { () -> Integer } -> Hash[String, Float]
      def measure
        before = reading
        units = yield
        after = reading
        before.to_h { |name, value| [name, after.fetch(name, value) - value] }.merge("units" => units.to_f)
      end

      # At least once, and at most `most` times. Gives the count.
      #
      #: (?Integer?) { () -> untyped } -> Integer
      def repeat(most = nil)
        deadline = now + @seconds
        1.step do |count|
          yield
          return count if count == most || now >= deadline
        end
        0
      end

      private

      #: () -> Float
      def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

      #: () -> Hash[String, Float]
      def reading
        stored = Host::ProcFs.disk_bytes(Process.pid)&.to_f
        times = Process.times #: untyped
        {"stored_bytes" => stored, "user_s" => times.utime + times.cutime, "system_s" => times.stime + times.cstime, "wall_s" => now}.compact
      end
    end
  end
end
