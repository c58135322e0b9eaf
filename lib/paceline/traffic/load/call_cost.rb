# frozen_string_literal: true

module Paceline
  module Load
    # What the probe measured of one snippet, job or test: the work, and the whole call, which
    # also holds a test's set-up.
    class CallCost
      attr_reader :own_time #: CoreTime
      attr_reader :own_objects #: Integer

      # The whole call's seconds on the clock and on a core, and its objects.
      attr_reader :wall #: Float
      attr_reader :ran #: Float
      attr_reader :objects #: Integer

      #: (Array[Integer]) -> void
      def initialize(readings)
        seconds = ->(index) { readings[index].to_f / 1e9 } #: ^(Integer) -> Float
        @own_time = CoreTime.new(wall: seconds[0], late: 0.0, ran: seconds[1], queued: seconds[6])
        @own_objects = readings[2].to_i
        @wall = seconds[3]
        @ran = seconds[4]
        @objects = readings[5].to_i
      end
    end
  end
end
