# frozen_string_literal: true

require_relative "scheduler_times"

module PacelineProbe
  # Sleeps for a time that is right on average. A plain sleep of 1 ms takes a tenth or two longer,
  # and spinning would count as the app's CPU time. So sleeps are timed, and the next ones are
  # shortened by the excess.
  #
  # The wait for a core is no part of a pause, as Paceline's clock leaves it out on a shared core.
  # Nor is the wait for Ruby's lock. After a real round trip, an app has to wait for both too.
  class Pause
    # The share of each error that is corrected at once.
    GAIN = 0.125

    # A stall of the machine is made up for only to this many seconds.
    LONGEST_ERROR = 0.002

    # Timing gives Ruby's lock away. So once threads compete for it, this many go untimed.
    UNTIMED = 20

    # The pauses that were timed, and their sum in seconds.
    attr_reader :count #: Integer
    attr_reader :total #: Float

    # @rbs @seconds: Float
    # @rbs @excess: Float
    # @rbs @untimed: Integer

    #: (Float) -> void
    def initialize(seconds)
      @seconds = seconds
      @excess = @total = 0.0
      @count = @untimed = 0
    end

    #: () -> void
    def take
      return take_timed if @untimed <= 0

      @untimed -= 1
      rest
    end

    private

    #: () -> void
    def take_timed
      times = SchedulerTimes.current.read
      queued = times.queued
      turns = times.turns
      began = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      rest
      took = Process.clock_gettime(Process::CLOCK_MONOTONIC) - began
      times.read
      # A thread that had to wait for Ruby's lock has woken up more than once.
      if times.turns - turns > 1
        @untimed = UNTIMED
      else
        learn(took - (times.queued - queued))
      end
    end

    #: () -> void
    def rest
      left = @seconds - @excess
      sleep(left) if left > 0
    end

    #: (Float) -> void
    def learn(took)
      @count += 1
      @total += took
      @excess += GAIN * [took - @seconds, LONGEST_ERROR].min
    end
  end
end
