# frozen_string_literal: true

require "securerandom"

module Paceline
  module Fleet
    # The jobs of one experiment. It keeps the nodes busy with the coming rounds. It returns the
    # rounds in order, because taking the fastest first would bias the result.
    class Dispatcher
      POLL = 0.25

      # Seconds for which Nomad, or the node that has a result, may be unreachable.
      NOMAD_TIMEOUT = 60.0
      NODE_TIMEOUT = 15.0

      # How often a round is submitted, if its job ends with neither a result nor a failure.
      SUBMISSIONS = 3

      NODE_NEEDS = "Check that `paceline`, or the command of --node-command, " \
        "starts Paceline on each node with the arguments that it gets."

      # @rbs @nomad: Nomad
      # @rbs @nodes: Integer
      # @rbs @dir: String
      # @rbs @progress: Experiment::Progress
      # @rbs @submit: ^(Job, Assignment) -> void
      # @rbs @prefix: String
      # @rbs @jobs: Hash[Integer, Job]
      # @rbs @submitted: Hash[Integer, Integer]
      # @rbs @results: Hash[Integer, NodeResult]
      # @rbs @silent_since: Hash[Symbol | Job, Float]

      # Results wait in `dir`. The block submits the job of a round.
      #
      #: (Nomad, Integer, String, Experiment::Progress) { (Job, Assignment) -> void } -> void
      def initialize(nomad, nodes, dir, progress, &submit)
        @nomad = nomad
        @nodes = nodes
        @dir = dir
        @progress = progress
        @submit = submit
        @prefix = "paceline-#{SecureRandom.hex(4)}-"
        @jobs = {}
        @submitted = Hash.new(0)
        @results = {}
        @silent_since = {}
      end

      # Waits for the first of the rounds, while other nodes measure the rest. It gives up when no
      # job has run for `seconds`. The block is called before each poll.
      #
      #: (Array[Assignment], Float) { () -> void } -> NodeResult
      def await(rounds, seconds)
        wanted = rounds.fetch(0).index
        until @results.key?(wanted)
          yield
          unless tolerate(:nomad, NOMAD_TIMEOUT) { poll(rounds, seconds) }
            raise Error.new("#{@nomad} has not answered for a minute.", code: :cluster_failed,
              remedy: "Go on with `paceline resume` when it is back.")
          end

          sleep(POLL) unless @results.key?(wanted)
        end
        @results.fetch(wanted).tap { @results.delete(wanted) }
      end

      #: () -> void
      def stop
        @jobs.each_value(&:stop)
      rescue Error => error
        @progress.say("#{error.message}\nThe jobs #{@prefix}* were not stopped. " \
          "Each ends by itself after one round.")
      end

      private

      #: (Array[Assignment], Float) -> void
      def poll(rounds, seconds)
        statuses = Job::Status.list(@nomad.get("jobs", {"prefix" => @prefix}))
        @jobs.to_a.each { |index, job| check(index, job, statuses.find { _1.id == job.id }) }
        waiting = rounds.reject { |round| @jobs.key?(round.index) || @results.key?(round.index) }
        waiting.first([@nodes - @jobs.size, 0].max).each { |round| submit(round) }
        running = statuses.count(&:running?)
        @progress.phase("#{Figures.count(running, "node")} measuring")
        @silent_since.delete(:nodes) if running.positive?
        return if silent_seconds(:nodes) < seconds

        raise Error.new("No node has taken a job for #{Figures.duration(seconds)}.",
          code: :cluster_failed, remedy: "`nomad job status #{@prefix}` says why.")
      end

      # The job is remembered before it is sent, so that an interrupt cannot leave it running.
      #
      #: (Assignment) -> void
      def submit(round)
        index = round.index
        @submitted[index] += 1
        job = @jobs[index] = Job.new(@nomad, "#{@prefix}#{index}-#{@submitted[index]}")
        @submit.call(job, round)
      end

      # Takes the result of a job that has ended, and raises if a job keeps failing.
      #
      #: (Integer, Job, Job::Status?) -> void
      def check(index, job, status)
        ended = status.nil? || status.dead?
        return unless ended || status&.failures?

        allocations = job.allocations
        check_failures(job, allocations.select(&:failed?))
        return if !ended || allocations.any?(&:rescheduling?)

        complete = allocations.reverse.find(&:complete?)
        in_time = complete && tolerate(job, NODE_TIMEOUT) { receive(index, complete) }
        try_again = in_time && @silent_since.key?(job)
        close(index, job) unless try_again
      end

      #: (Job, Array[Allocation]) -> void
      def check_failures(job, failed)
        return if failed.empty?

        error = job.failure(failed.fetch(-1))
        raise error if error.is_a?(InputError)
        return if failed.size <= Job::RETRIES

        raise Error.new("A round failed #{failed.size} times. #{error.message}\n",
          code: :cluster_failed, remedy: NODE_NEEDS)
      end

      #: (Integer, Allocation) -> void
      def receive(index, allocation)
        result = NodeResult.fetch(@nomad, allocation, index, File.join(@dir, index.to_s))
        @results[index] = result if result
      end

      #: (Integer, Job) -> void
      def close(index, job)
        job.stop
        @jobs.delete(index)
        return if @results.key?(index) || @submitted.fetch(index) < SUBMISSIONS

        raise Error.new("Round #{index} was submitted #{SUBMISSIONS} times, " \
          "and no result came back.", code: :cluster_failed,
          remedy: "Check that nothing stops the jobs #{@prefix}*.\n#{NODE_NEEDS}")
      end

      # Runs the block. Returns false if its target has been unreachable for `seconds`.
      #
      #: (Symbol | Job, Float) { () -> void } -> bool
      def tolerate(target, seconds)
        yield
        @silent_since.delete(target)
        true
      rescue Nomad::Unavailable
        silent_seconds(target) < seconds
      end

      #: (Symbol | Job) -> Float
      def silent_seconds(target) = Clock.now - (@silent_since[target] ||= Clock.now)
    end
  end
end
