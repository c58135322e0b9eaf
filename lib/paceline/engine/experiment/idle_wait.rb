# frozen_string_literal: true

module Paceline
  module Experiment
    # How long a variant must be idle before its slice is over. The wait starts at zero. It grows
    # while a variant works outside its turn, as a job does that starts after a pause.
    # All variants share one wait, so that they are treated alike.
    class IdleWait
      # It is adjusted once in this many slices.
      SLICES = 8
      SHORTEST = 0.002
      LONGEST = 0.128

      # The share of a variant's CPU time that may fall outside its turns.
      TOLERATED = 0.05

      # A server's own timers use less CPU time than this, in seconds.
      TIMERS = 0.002

      attr_reader :seconds #: Float

      # @rbs @lanes: Array[Lane]
      # @rbs @slices: Integer
      # @rbs @marks: Hash[Lane, Totals]
      # @rbs @long_enough: bool
      # @rbs @given_up: bool

      #: (Array[Lane]) -> void
      def initialize(lanes)
        @lanes = lanes
        @seconds = 0.0
        @slices = 0
        @long_enough = false
        @given_up = false
        mark
      end

      # True once it has stopped growing.
      #
      #: () -> bool
      def steady? = @given_up || @long_enough || seconds.zero?

      # Called after each slice. Work that even the longest wait misses has nothing to do with
      # the requests, so the wait then goes back to zero for good.
      #
      #: () -> void
      def adjust
        return if @given_up

        @slices += 1
        return unless (@slices % SLICES).zero?

        @long_enough = @lanes.none? { |lane| works_out_of_turn?(lane) }
        unless @long_enough
          @given_up = seconds >= LONGEST
          @seconds = @given_up ? 0.0 : [seconds * 2, SHORTEST].max
        end
        mark
      end

      # The next adjustment looks only at the slices from here on.
      #
      #: () -> void
      def mark
        @marks = @lanes.to_h { |lane| [lane, lane.totals.dup] }
      end

      private

      #: (Lane) -> bool
      def works_out_of_turn?(lane)
        before = @marks.fetch(lane)
        resting = lane.totals.resting_cpu_s - before.resting_cpu_s
        working = lane.totals.working_cpu_s - before.working_cpu_s
        resting > [working * TOLERATED, TIMERS].max
      end
    end
  end
end
