# frozen_string_literal: true

module Paceline
  # The one clock that everything is timed with.
  module Clock
    #: () -> Float
    def self.now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    # Calls the block until it returns true. False if the seconds run out first.
    #
    #: (Float | Integer, ?every: Float) { () -> boolish } -> bool
    def self.wait_until(seconds, every: 0.005)
      deadline = now + seconds
      until yield
        return false if now >= deadline

        sleep(every)
      end
      true
    end
  end
end
