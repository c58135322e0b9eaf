# frozen_string_literal: true

module Paceline
  module Load
    # An exact number of arrivals at random times between two moments, generated in order.
    class Schedule
      # The time of the next arrival; infinite when none is left.
      attr_reader :due #: Float
      attr_reader :left #: Integer

      # @rbs @to: Float
      # @rbs @random: Random

      #: (Integer, Float, Float, Random) -> void
      def initialize(count, from, to, random)
        @left = count + 1
        @due = from
        @to = to
        @random = random
        take
      end

      # Returns the time that was due, and draws the next. The earliest of n uniform random
      # times is 1 - U^(1/n) of the way to the end.
      #
      #: () -> Float
      def take
        time = @due
        @left -= 1
        @due = @left.positive? ? time + (@to - time) * earliest_share : Float::INFINITY
        time
      end

      private

      #: () -> Float
      def earliest_share = 1.0 - (@random.rand**(1.0 / @left)).to_f
    end
  end
end
