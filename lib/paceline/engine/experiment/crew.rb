# frozen_string_literal: true

module Paceline
  module Experiment
    # A thread for each lane, so that their requests can be under way at the same time.
    # The threads stay, because each has a selector for its connections.
    class Crew
      # @rbs @jobs: Hash[Lane, Thread::Queue]
      # @rbs @answers: Hash[Lane, Thread::Queue]
      # @rbs @threads: Array[Thread]

      #: (Array[Lane]) -> void
      def initialize(lanes)
        @jobs = lanes.to_h { |lane| [lane, Thread::Queue.new] }
        @answers = lanes.to_h { |lane| [lane, Thread::Queue.new] }
        cores = Sandbox::Cores.allowed
        @threads = lanes.map { |lane| Thread.new { serve(lane, cores) } }
      end

      # Starts the block for each of these lanes in this order, and waits for all.
      #
      #: [T] (Array[Lane]) { (Lane) -> T } -> Array[T]
      def map(lanes, &job)
        lanes.each { |lane| @jobs.fetch(lane) << job }
        lanes.map do |lane|
          value, error = @answers.fetch(lane).pop
          error ? raise(error) : value
        end
      end

      #: () -> void
      def stop
        @threads.each(&:kill)
        @threads.each(&:join)
      end

      private

      # Ruby uses a native thread again, so one that was pinned gets its cores back.
      #
      #: (Lane, Array[Integer]) -> void
      def serve(lane, cores)
        loop { @answers.fetch(lane) << attempt(@jobs.fetch(lane).pop, lane) }
      ensure
        Sandbox::Cores.pin_thread(0, cores)
      end

      #: [T] (^(Lane) -> T, Lane) -> [T?, Exception?]
      def attempt(job, lane)
        [job.call(lane), nil]
      rescue StandardError, ScriptError => error
        [nil, error]
      end
    end
  end
end
