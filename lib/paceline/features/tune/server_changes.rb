# frozen_string_literal: true

require "etc"

module Paceline
  module Tune
    # What is worth trying in a server: workers, threads, and what happens before the fork.
    class ServerChanges
      MOST_THREADS = 16

      # The least that one more worker is taken to add, as a share of one worker's memory.
      WORKER_SHARE = 0.3

      # @rbs @facts: Facts
      # @rbs @present: Run::Measurement
      # @rbs @goal: Goal
      # @rbs @users: Integer
      # @rbs @cores: Integer

      #: (Facts, Run::Measurement, Goal, Plan::Settings, ?cores: Integer) -> void
      def initialize(facts, present, goal, settings, cores: Etc.nprocessors)
        @facts = facts
        @present = present
        @goal = goal
        @users = settings.rate ? MOST_THREADS * cores : settings.users
        @cores = cores
      end

      #: () -> Array[Change]
      def to_a = worker_changes + thread_changes + fork_changes

      private

      #: () -> Integer
      def workers = @facts.workers || 1

      #: () -> bool
      def saving? = @goal.memory? || !@goal.fits?(Goal.peak_mb([@present]))

      # Whether the workers left much of their cores unused, waiting for something else.
      #
      #: () -> bool
      def waiting? = @present.working_cpu_s < 0.6 * @present.wall_s * [workers, @cores].min

      # Zero is one process with no master. A server that starts to fork is told to preload.
      #
      #: () -> Array[Change]
      def worker_changes
        counts = (saving? ? fewer_workers + more_workers : more_workers + fewer_workers).uniq
        counts.first(3).each_with_index.map do |count, place|
          knobs = {"workers" => count.to_s, "preload" => ("on" if @facts.cluster == false)}.compact
          Change.new("workers=#{count}", 1 + 3 * place, knobs)
        end
      end

      #: () -> Array[Integer]
      def more_workers
        return [] if @goal.memory? && @goal.slo.nil?

        most = [@users, 2 * @cores, 256].min.to_i.downto(1).find { |count| affordable?(count) } || 1
        busy = [@cores, most].min.to_i
        counts = [busy, (@cores * 3 + 1) / 2, (workers + busy + 1) / 2]
        counts.select { |count| count.between?(workers + 1, most) }
      end

      #: (Integer) -> bool
      def affordable?(count)
        growth = 1 + WORKER_SHARE * (count.fdiv(workers) - 1)
        @goal.fits?(Goal.peak_mb([@present]) * growth)
      end

      #: () -> Array[Integer]
      def fewer_workers
        return [] unless @facts.cluster
        return [@cores].select { |count| count < workers } unless saving?

        single = (@facts.server == "puma") ? 0 : 1
        counts = [workers / 2, single, workers - 1].map { |count| (count < 2) ? single : count }
        counts.select { |count| count < workers }
      end

      #: () -> Array[Change]
      def thread_changes
        own = @facts.threads or return []
        return [] unless @users > 1 || saving?

        more = [own * 2, MOST_THREADS].map { |count| [count, @users, MOST_THREADS].min.to_i }
        more.select! { |count| count > own }
        fewer = [1, (own + 1) / 2].select { |count| count < own }
        counts = (waiting? && !saving?) ? more + fewer : fewer + more
        counts.uniq.first(3).each_with_index.map do |count, place|
          Change.new("threads=#{count}", 2 + 4 * place)
        end
      end

      #: () -> Array[Change]
      def fork_changes
        preload = Change.new("preload=on", 3) if @facts.cluster && @facts.preload == false
        [preload, (Change.new("warmup=on", 3) unless @facts.warmup?)].compact
      end
    end
  end
end
