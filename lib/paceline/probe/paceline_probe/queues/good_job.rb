# frozen_string_literal: true

module PacelineProbe
  # GoodJob's workers. Each is a process of its own.
  module Queues
    # For GoodJob::Configuration.
    module GoodJobConfig
      #: () -> Integer
      def max_threads
        Queues.wanted("threads") || super # steep:ignore
      end

      # Recurring jobs would come in any variant's turn.
      #
      #: () -> bool
      def enable_cron?
        false
      end
    end

    # For GoodJob::Adapter. The process that enqueues must not perform jobs.
    module GoodJobAdapter
      #: () -> Symbol
      def execution_mode
        :external
      end
    end

    Hooks.on("GoodJob::Configuration") { |config| Hooks.patch(config, GoodJobConfig) }
    Hooks.on("GoodJob::Adapter") { |adapter| Hooks.patch(adapter, GoodJobAdapter) }

    # A job that came before the worker listens would wait for its next poll.
    Hooks.on("GoodJob::Capsule") do |capsule|
      Hooks.after(capsule, :start) do
        notifier = instance_variable_get(:@notifier)
        notifier.listening?(timeout: 10) if GoodJob.configuration.enable_listen_notify
        threads = GoodJob::Scheduler.instances.sum { |scheduler| scheduler.stats[:max_threads] }
        Worker.start("good_job", GoodJob::VERSION,
          "workers" => Queues.wanted("workers") || 1, "threads" => threads)
      end
    end

    CLEAR["good_job"] = -> { GoodJob::Job.unscoped.where(finished_at: nil).delete_all }
  end
end
