# frozen_string_literal: true

module Paceline
  module Subjects
    # Several users of a queue. Each enqueues a job, waits until a worker has finished it, and
    # enqueues the next. A sample is the time from the enqueue to the finish. Slices, and the part
    # of them that counts, are those of several users of a server.
    class Drain < Load::Driver
      # The log has the times, so this only delays the next job.
      POLL = 0.001
      CHECK_SECONDS = 0.1

      # If enqueuing takes this share of the time, the workers may be waiting for it.
      BUSY_ENQUEUER = 0.7

      # One user's way through an action. `calls` are the steps that are left.
      Walk = Struct.new(
        :visit, #: Scenario::Visit
        :calls #: Array[Scenario::Call]
      )

      # @rbs @variant: String
      # @rbs @server: JobServer
      # @rbs @log: JobLog
      # @rbs @watch: JobWatch
      # @rbs @walks: Hash[String, Walk]
      # @rbs @checked_at: Float
      # @rbs @enqueuing_s: Float
      # @rbs @timed_s: Float

      #: (String, JobServer, JobLog, Scenario::Script, Load::ConnectionPool, Wire::Target,
      #    Plan::Settings) -> void
      def initialize(variant, server, log, script, pool, target, settings)
        super(script, Array.new(settings.users) { Scenario::User.new(target) }, pool, settings)
        @variant = variant
        @server = server
        @log = log
        @watch = JobWatch.new(settings.timeout)
        @walks = {}
        @checked_at = @enqueuing_s = @timed_s = 0.0
        log.news
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        began = Clock.now
        actions_left = @users.size * (Load::ConcurrentUsers::ACTIONS_PER_USER - 1)
        samples = [] #: Array[Load::Sample]
        first_idle_at = nil #: Float?
        ready = @users.map { deal(slice) }
        until ready.empty? && @walks.empty?
          refused = enqueue(ready, slice)
          ready = (refused + finished).filter_map do |job|
            walk = @walks.delete(job.id) #: Walk
            samples << conclude(job, walk, slice.phase)
            next walk if walk.calls.any?
            next deal(slice) if (actions_left -= 1) >= 0

            first_idle_at ||= samples.map(&:finish).max
            nil
          end
        end
        @timed_s += Clock.now - began if slice.phase == :timed
        from = samples.map(&:finish).sort.fetch(@users.size - 1)
        Load::Window.new(from, first_idle_at.to_f).work(samples)
      end

      # Warnings that the load, and not the workers, set the pace. They have so many `threads`.
      #
      #: (Integer) -> Array[[String, String]]
      def notes(threads)
        found = [] #: Array[[String, String]]
        if @users.size <= threads
          found << ["queue_empty", "#{@variant} has #{Figures.count(threads, "thread")} for " \
            "#{@users.size} users, so its workers wait for jobs, and could drain more. " \
            "Give --users #{2 * threads} or more."]
        end
        if @enqueuing_s > BUSY_ENQUEUER * @timed_s
          found << ["enqueuer_busy", "The workers of #{@variant} finish these jobs about as fast " \
            "as one process can enqueue them, so they might drain more. Judge by cpu_ms too."]
        end
        found
      end

      private

      #: (Load::Slice) -> Walk
      def deal(slice)
        visit = deck(slice).deal(@users.fetch(0))
        action = @script.actions.find { |one| one.name == visit.name } #: Scenario::Action
        calls = action.steps.grep(Scenario::Call) #: Array[Scenario::Call]
        Walk.new(visit, calls)
      end

      # Enqueues the next job of each. Returns those that did not get into a queue.
      #
      #: (Array[Walk], Load::Slice) -> Array[JobWatch::Job]
      def enqueue(walks, slice)
        return [] if walks.empty?

        began = Clock.now
        answers = @server.enqueue(walks.map { |walk| order(walk) })
        @enqueuing_s += answers.fetch(-1).fetch("end") - began if slice.phase == :timed
        jobs = walks.each_with_index.map { |walk, index| follow(walk, answers.fetch(index)) }
        jobs.select(&:failure)
      end

      #: (Walk) -> [Integer, String]
      def order(walk)
        call = walk.calls.fetch(0)
        [call.index, call.json(walk.visit.draws).to_s]
      end

      #: (Walk, Sandbox::Channel::message) -> JobWatch::Job
      def follow(walk, answer)
        name = walk.calls.fetch(0).definition(0).fetch("name")
        id = answer["id"] || "refused #{walk.object_id}"
        job = JobWatch::Job.new(id, name, answer["queue"].to_s, answer.fetch("start"))
        @walks[id] = walk
        if answer["failure"]
          job.ended = answer.fetch("end")
          job.failure = "the job #{name} was not enqueued: #{answer["failure"]}"
        else
          @watch.add(job)
        end
        job
      end

      # The jobs that have ended since the last call. It pauses if there are none.
      #
      #: () -> Array[JobWatch::Job]
      def finished
        now = Clock.now
        jobs = @watch.take(@log.news)
        check(now) if now - @checked_at > CHECK_SECONDS
        sleep POLL if jobs.empty?
        jobs
      end

      # After a failure, the action's other jobs are left out.
      #
      #: (JobWatch::Job, Walk, Symbol) -> Load::Sample
      def conclude(job, walk, phase)
        call = walk.calls.shift #: Scenario::Call
        sample = Load::Sample.new(call.endpoint, phase, job.enqueued, job.ended.to_f - job.enqueued)
        sample.status = job.failure ? 500 : 200
        failure = job.failure or return sample

        walk.calls.clear
        sample.reason = failure
        sample.fail(:expectation, "in the action `#{walk.visit.name}`, #{failure}. " \
          "Mend the job or its `args:`; `paceline check` runs it once")
        sample
      end

      #: (Float) -> void
      def check(now)
        @checked_at = now
        crash = @server.crash
        raise crashed(crash) if crash

        job = @watch.stuck(now)
        raise(job.began ? never_ended(job) : never_began(job)) if job
      end

      #: (String) -> FailedRequests
      def crashed(crash)
        names = @watch.running.map(&:name).uniq
        during = names.any? ? "in the job #{Figures.list(names)}" : "between jobs"
        FailedRequests.new(@variant, 1, "#{during}. #{crash}\n#{@server.account}", crashed: true)
      end

      #: (JobWatch::Job) -> Error
      def never_ended(job)
        Error.new("The job #{job.name} of #{@variant} was still running after #{timeout}.",
          code: :requests_failed, remedy: "Find what it waits for, or raise --timeout.")
      end

      #: (JobWatch::Job) -> Error
      def never_began(job)
        system = @server.job_system
        Error.new("No #{system.title} worker of #{@variant} began the job #{job.name} within " \
          "#{timeout}. It waits in the queue `#{job.queue}`.", code: :requests_failed,
          remedy: "Add that queue to #{system.queues_place}. If it is there, look for a limit " \
            "or a delay on the job, or raise --timeout.")
      end

      #: () -> String
      def timeout = Figures.duration(@settings.timeout)
    end
  end
end
