# frozen_string_literal: true

module PacelineProbe
  # Solid Queue's workers, which its supervisor forks.
  module Queues
    # For SolidQueue::Configuration.
    module SolidQueueConfig
      # @rbs!
      #   attr_accessor self.supervisor: Integer?
      #   attr_accessor self.size: Integer?

      class << self
        # The supervisor's pid, and how many workers it starts.
        attr_accessor :supervisor, :size
      end

      private

      # Recurring jobs would come in any variant's turn.
      #
      #: () -> Array[untyped]
      def schedulers
        []
      end

      #: () -> Array[untyped]
      def workers
        all = super # steep:ignore
        SolidQueueConfig.supervisor = Process.pid
        SolidQueueConfig.size = all.size
        all
      end

      # With a number of workers, each of them works on all the queues, in their order.
      #
      #: () -> Array[Hash[Symbol, untyped]]
      def workers_options
        groups = super # steep:ignore
        threads = Queues.wanted("threads")
        groups = groups.map { |group| group.merge(threads: threads) } if threads
        count = Queues.wanted("workers")
        return groups if count.nil? || groups.empty?

        queues = groups.flat_map { |group| group[:queues] || "*" }.uniq
        [groups[0].merge(queues: queues, processes: count)]
      end
    end

    Hooks.on("SolidQueue::Configuration") { |config| Hooks.patch(config, SolidQueueConfig) }

    # In the supervisor's `async` mode, the workers are threads of its own process.
    Hooks.on("SolidQueue::Worker") do |worker|
      Hooks.before(worker, :run) do
        forked = SolidQueueConfig.supervisor != Process.pid
        Worker.start("solid_queue", Worker.version("solid_queue"),
          "workers" => forked ? SolidQueueConfig.size : 1, "cluster" => (true if forked),
          "preload" => forked, "threads" => instance_variable_get(:@pool).size)
      end
    end

    # A job's own row does nothing without one of these.
    CLEAR["solid_queue"] = lambda do
      %w[
        ReadyExecution ScheduledExecution BlockedExecution ClaimedExecution Semaphore Pause Process
      ].each { |name| SolidQueue.const_get(name, false).delete_all }
    end
  end
end
