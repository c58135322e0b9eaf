# frozen_string_literal: true

module Paceline
  # The one clock that everything is timed with.
  module Clock
    #: () -> Float
    def self.now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  end
end
