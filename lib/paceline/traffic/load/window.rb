# frozen_string_literal: true

module Paceline
  module Load
    # The part of a concurrent slice in which the load was steady.
    class Window
      # @rbs @from: Float
      # @rbs @to: Float

      #: (Float, Float) -> void
      def initialize(from, to)
        @from = from
        @to = to
      end

      # A request is timed if it started inside the window, however late it ended. Going by its
      # end would drop the slow ones. For throughput it counts by the share of its time that is
      # inside, as users who move in step finish all at once.
      #
      #: (Array[Sample]) -> Work
      def work(samples)
        samples.each do |sample|
          sample.phase = :ramp if sample.phase == :timed && !sample.start.between?(@from, @to)
        end
        done = samples.select(&:ok?).sum(0.0) { |sample| share_inside(sample) }
        Work.new(samples, seconds: @to - @from, done: done)
      end

      private

      #: (Sample) -> Float
      def share_inside(sample)
        inside = [sample.finish, @to].min - [sample.start, @from].max
        inside.positive? ? inside / sample.seconds : 0.0
      end
    end
  end
end
