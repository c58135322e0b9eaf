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

      # A request's time counts if it started inside, however late it ended: going
      # by its end would drop the slow ones. For throughput it counts by the share
      # of its time that lies inside, as users who move in step end all at once.
      #
      #: (Array[Sample]) -> Work
      def work(samples)
        samples.each { |sample| sample.phase = :ramp if sample.phase == :timed && !sample.start.between?(@from, @to) }
        Work.new(samples, seconds: @to - @from, done: samples.select(&:ok?).sum(0.0) { |sample| share(sample) })
      end

      private

      #: (Sample) -> Float
      def share(sample)
        inside = [sample.finish, @to].min - [sample.start, @from].max
        inside.positive? ? inside / sample.seconds : 0.0
      end
    end
  end
end
