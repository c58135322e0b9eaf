# frozen_string_literal: true

module Paceline
  module Subjects
    # Follows the jobs of a drain from their enqueue to their end, and says how each went.
    class JobWatch
      # A job on its way. `began` is nil while it waits in its queue.
      Job = Struct.new(
        :id, #: String
        :name, #: String
        :queue, #: String
        :enqueued, #: Float
        :began, #: Float?
        :ended, #: Float?
        :failure #: String?
      )

      # @rbs @timeout: Float
      # @rbs @jobs: Hash[String, Job]
      # @rbs @failed: Set[String]
      # @rbs @strays: Array[String]
      # @rbs @last_move: Float

      #: (Float) -> void
      def initialize(timeout)
        @timeout = timeout
        @jobs = {}
        @failed = Set.new
        @strays = []
        @last_move = 0.0
      end

      #: (Job) -> void
      def add(job)
        @jobs[job.id] = job
        @last_move = [@last_move, job.enqueued].max
      end

      #: () -> Array[Job]
      def running = @jobs.values.select(&:began)

      # Returns the jobs that these events end.
      #
      #: (Array[JobLog::Event]) -> Array[Job]
      def take(events)
        events.filter_map do |event|
          @last_move = [@last_move, event.time].max
          case event.sign
          when ">" then begin_job(event)
          when "-" then end_job(event, nil)
          when "!" then fail_job(event)
          end
        end
      end

      # A job that has run for longer than the timeout. Or one that waits, though no job has begun
      # or ended for that long: a long queue alone is no fault.
      #
      #: (Float) -> Job?
      def stuck(now)
        slow = running.find { |job| now - job.began.to_f > @timeout }
        slow || (@jobs.values.first if now - @last_move > @timeout)
      end

      private

      #: (JobLog::Event) -> nil
      def begin_job(event)
        @jobs[event.id]&.began = event.time
        nil
      end

      #: (JobLog::Event, String?) -> Job?
      def end_job(event, failure)
        job = @jobs.delete(event.id) or return
        job.ended = event.time
        job.failure = failure || @strays.shift
        job
      end

      # Active Job and its workers may both tell of one failure. That of a job which another one
      # enqueued is charged to the next job that ends.
      #
      #: (JobLog::Event) -> Job?
      def fail_job(event)
        return unless @failed.add?(event.id)
        return end_job(event, "the job #{event.kind} #{event.detail}") if @jobs.key?(event.id)

        @strays << "the job #{event.kind}, which another job enqueued, #{event.detail}"
        nil
      end
    end
  end
end
