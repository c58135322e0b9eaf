# frozen_string_literal: true

module Paceline
  module Experiment
    # How long a variant must rest before its slice is over. It starts at nothing,
    # and grows while variants are seen to work outside their turn, as a job does
    # that starts after a pause. All variants share it, so that all wait alike.
    class Quiet
      SLICES = 8
      SHORTEST = 0.002
      LONGEST = 0.128

      # The share of a variant's CPU time that may fall outside its turns.
      TOLERATED = 0.05

      attr_reader :seconds #: Float

      # @rbs @lanes: Array[Lane]
      # @rbs @slices: Integer
      # @rbs @marks: Array[Hash[String, Float]]
      # @rbs @calm: Integer
      # @rbs @hopeless: bool

      #: (Array[Lane]) -> void
      def initialize(lanes)
        @lanes = lanes
        @seconds = 0.0
        @slices = 0
        @calm = 0
        @hopeless = false
        mark
      end

      # Whether it has stopped growing.
      #
      #: () -> bool
      def steady? = @hopeless || @calm.positive? || seconds.zero?

      # Work that no wait catches has nothing to do with requests, so then the wait is given up.
      #
      #: () -> void
      def adjust
        return if @hopeless || !((@slices += 1) % SLICES).zero?

        if spilling?
          @calm = 0
          @hopeless = seconds >= LONGEST
          @seconds = @hopeless ? 0.0 : [seconds * 2, SHORTEST].max
        else
          @calm += 1
        end
        mark
      end

      # Takes the present totals as the start of the next stretch.
      #
      #: () -> void
      def mark
        @marks = @lanes.map { |lane| lane.totals.dup }
      end

      private

      # A server's own timers take well under a millisecond.
      #
      #: () -> bool
      def spilling?
        @lanes.each_with_index.any? do |lane, index|
          resting, working = %w[resting_cpu_s working_cpu_s].map { |key| lane.totals[key] - @marks.fetch(index)[key] }
          resting.to_f > [working.to_f * TOLERATED, 0.002].max
        end
      end
    end
  end
end
