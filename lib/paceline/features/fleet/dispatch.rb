# frozen_string_literal: true

require "securerandom"

module Paceline
  module Fleet
    # The jobs of one experiment. It keeps the nodes busy with the rounds to come, and
    # hands over each round only when it is asked for, so that a quick round cannot jump the queue.
    class Dispatch
      POLL = 0.25

      # Seconds for which Nomad, or the node that has a result, may be out of reach.
      PATIENCE = 60.0
      NODE_PATIENCE = 15.0

      # How often a round is submitted, if its job ends with neither a result nor a failure.
      SUBMISSIONS = 3

      NODE_NEEDS = "Check that `paceline`, or the command of --node-command, starts Paceline on each node with the arguments that it gets."

      # @rbs @nomad: Nomad
      # @rbs @nodes: Integer
      # @rbs @dir: String
      # @rbs @progress: Experiment::Progress
      # @rbs @submit: ^(Job, Integer) -> void
      # @rbs @prefix: String
      # @rbs @jobs: Hash[Integer, Job]
      # @rbs @submitted: Hash[Integer, Integer]
      # @rbs @deliveries: Hash[Integer, Delivery]
      # @rbs @silent: Hash[untyped, Float]

      # Results wait in `dir`. The block submits the job of a round.
      #
      #: (Nomad, Integer, String, Experiment::Progress) { (Job, Integer) -> void } -> void
      def initialize(nomad, nodes, dir, progress, &submit)
        @nomad = nomad
        @nodes = nodes
        @dir = dir
        @progress = progress
        @submit = submit
        @prefix = "paceline-#{SecureRandom.hex(4)}-"
        @jobs = {}
        @submitted = Hash.new(0)
        @deliveries = {}
        @silent = {}
      end

      # Waits for the first of `indexes`, and meanwhile has the others measured. It gives up
      # when no job has run for `seconds`. The block is called before each look.
      #
      #: (Array[Integer], Float) { () -> void } -> Delivery
      def await(indexes, seconds)
        wanted = indexes.fetch(0)
        until @deliveries.key?(wanted)
          yield
          tolerate(:nomad, PATIENCE) { step(indexes, seconds) } or raise Error, "#{@nomad} has not answered for a minute. " \
            "Go on with `paceline resume` when it is back."
          sleep(POLL) unless @deliveries.key?(wanted)
        end
        @deliveries.fetch(wanted).tap { @deliveries.delete(wanted) }
      end

      #: () -> void
      def stop
        @jobs.each_value(&:stop)
      rescue Error => error
        @progress.say("#{error.message}\nThe jobs #{@prefix}* were not stopped. Each ends by itself after one round.")
      end

      private

      #: (Array[Integer], Float) -> void
      def step(indexes, seconds)
        listed = @nomad.get("jobs", {"prefix" => @prefix}).to_a.to_h { |job| [job.fetch("ID"), job] }
        @jobs.to_a.each { |index, job| look(index, job, listed[job.id]) }
        (indexes - @jobs.keys - @deliveries.keys).first([@nodes - @jobs.size, 0].max).each { |index| submit(index) }
        running = listed.values.count { |job| tries(job, "Running").positive? }
        @progress.phase("#{Figures.count(running, "node")} measuring")
        @silent.delete(:nodes) if running.positive?
        return if Clock.now - (@silent[:nodes] ||= Clock.now) < seconds

        raise Error, "No node has taken a job for #{Figures.duration(seconds)}. `nomad job status #{@prefix}` says why."
      end

      # The job is known before it is sent, so that an interrupt cannot leave it behind.
      #
      #: (Integer) -> void
      def submit(index)
        @submit.call(@jobs[index] = Job.new(@nomad, "#{@prefix}#{index}-#{@submitted[index] += 1}"), index)
      end

      #: (Integer, Job, Hash[String, untyped]?) -> void
      def look(index, job, listed)
        over = listed.nil? || listed["Status"] == "dead"
        return unless over || tries(listed, "Failed").positive?

        all = job.allocations
        check_failures(job, all.select { |try| try["ClientStatus"] == "failed" })
        rescheduling = all.any? { |try| !try["FollowupEvalID"].to_s.empty? && try["NextAllocation"].to_s.empty? }
        return if !over || rescheduling

        complete = all.reverse.find { |try| try["ClientStatus"] == "complete" }
        waiting = complete && tolerate(job, NODE_PATIENCE) { receive(index, complete) } && @silent.key?(job)
        close(index, job) unless waiting
      end

      #: (untyped, String) -> Integer
      def tries(listed, state) = listed.dig("JobSummary", "Summary", Job::TASK, state).to_i

      #: (Job, Array[Hash[String, untyped]]) -> void
      def check_failures(job, failed)
        error = failed.last&.then { |try| job.failure(try) } or return
        raise error if error.is_a?(InputError)
        return if failed.size <= Job::RETRIES

        raise Error, "A round failed #{failed.size} times. #{error.message}\n#{NODE_NEEDS}"
      end

      #: (Integer, Hash[String, untyped]) -> void
      def receive(index, allocation)
        Delivery.fetch(@nomad, allocation, index, File.join(@dir, index.to_s))&.then { |delivery| @deliveries[index] = delivery }
      end

      #: (Integer, Job) -> void
      def close(index, job)
        job.stop
        @jobs.delete(index)
        return if @deliveries.key?(index) || @submitted.fetch(index) < SUBMISSIONS

        raise Error, "Round #{index} was submitted #{SUBMISSIONS} times, and no result came back. " \
          "Check that nothing stops the jobs #{@prefix}*.\n#{NODE_NEEDS}"
      end

      # False once the block has found something out of reach for that long.
      #
      #: (untyped, Float) { () -> void } -> bool
      def tolerate(what, seconds)
        yield
        @silent.delete(what)
        true
      rescue Nomad::Unavailable
        Clock.now - (@silent[what] ||= Clock.now) < seconds
      end
    end
  end
end
