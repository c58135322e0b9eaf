# frozen_string_literal: true

module Paceline
  module Experiment
    # What one slice cost one variant, in seconds.
    class Effort
      attr_reader :work #: Load::Work

      # One for each sample, if a core clock timed them.
      attr_reader :laps #: Array[Load::CoreTime]

      # The time on the clock, and Paceline's own CPU time, while it sent the requests.
      attr_accessor :wall #: Float
      attr_accessor :generator_cpu #: Float

      # The CPU time of the subject's own processes, and of a database server.
      attr_accessor :cpu #: Float
      attr_accessor :database_cpu #: Float

      # The part of `cpu` that the core clock missed, as its thread or process has ended.
      attr_accessor :unseen_cpu #: Float

      # How long the subject went on working after its responses.
      attr_accessor :tail #: Float

      # What `shorten` has left of the CPU time.
      attr_reader :cpu_share #: Float

      #: (Load::Work, ?Array[Load::CoreTime]) -> void
      def initialize(work, laps = [])
        @work = work
        @laps = laps
        @wall = @generator_cpu = @cpu = @database_cpu = @unseen_cpu = @tail = 0.0
        @cpu_share = 1.0
        shorten(1.0)
      end

      # The time that counts for throughput.
      #
      #: () -> Float
      def seconds = laps.empty? ? work.seconds : work.samples.sum(0.0, &:seconds)

      # The time for one request.
      #
      #: () -> Float
      def cost = seconds / [work.done, 1.0].max

      # The part of the requests' time in which the subject was on a core.
      #
      #: () -> Float
      def running = timed_laps.sum(0.0, &:ran)

      # The CPU time that came after the responses.
      #
      #: () -> Float
      def later_cpu
        ran = laps.sum(0.0, &:ran) #: Float
        [cpu - ran, 0.0].max
      end

      # Makes all CPU time count for only this share of itself. Waiting stays as it is.
      #
      #: (Float) -> void
      def shorten(share)
        timed_laps.zip(work.samples) do |lap, sample|
          sample&.seconds = lap.own - lap.ran * (1 - share)
        end
        @cpu_share *= share
        self.cpu *= share
        self.tail *= share
      end

      private

      # Of a call's request, only the part that the probe has timed counts.
      #
      #: () -> Array[Load::CoreTime]
      def timed_laps = laps.zip(work.samples).map { |lap, sample| sample&.own_time || lap }
    end
  end
end
