# frozen_string_literal: true

module PacelineProbe
  # Sidekiq's workers. Each is a process of its own.
  module Queues
    # For Sidekiq::CLI. A flag wins over config/sidekiq.yml.
    module SidekiqFlags
      private

      #: (Array[String]) -> Hash[Symbol, untyped]
      def parse_options(arguments)
        flags = super # steep:ignore
        threads = Queues.wanted("threads")
        threads ? flags.merge(concurrency: threads) : flags
      end
    end

    # For Sidekiq::JobRetry. An Active Job is known by its own id.
    module SidekiqFailures
      #: (untyped, *untyped) { () -> untyped } -> untyped
      def global(payload, *_rest)
        super # steep:ignore
      rescue => error
        job = payload.is_a?(String) ? Sidekiq.load_json(payload) : payload
        id = job["wrapped"] ? job["args"][0]["job_id"] : job["jid"]
        cause = (error.cause if error.is_a?(Sidekiq::JobRetry::Handled)) || error
        Jobs.note("!", id, job["wrapped"] || job["class"], "raised #{Calls.describe(cause)}")
        raise
      end

      private

      #: (*untyped) -> nil
      def process_retry(*_arguments)
        nil
      end
    end

    Hooks.on("Sidekiq::CLI") { |cli| Hooks.patch(cli, SidekiqFlags) }
    Hooks.on("Sidekiq::JobRetry") { |retrier| Hooks.patch(retrier, SidekiqFailures) }

    Hooks.on("Sidekiq::Launcher") do |launcher|
      Hooks.after(launcher, :run) do
        modern = Sidekiq.respond_to?(:default_configuration)
        threads = modern ? Sidekiq.default_configuration.concurrency : Sidekiq.options[:concurrency]
        Worker.start("sidekiq", Sidekiq::VERSION,
          "workers" => Queues.wanted("workers") || 1, "threads" => threads)
      end
    end

    CLEAR["sidekiq"] = lambda do
      require "sidekiq/api"
      [*Sidekiq::Queue.all, Sidekiq::ScheduledSet.new, Sidekiq::RetrySet.new].each(&:clear)
    end
  end
end
