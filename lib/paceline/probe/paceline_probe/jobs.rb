# frozen_string_literal: true

module PacelineProbe
  # Tells Paceline when a job is queued (+), begins (>) and ends (-). A worker that
  # polls, or waits for its database, looks idle while there is still work to do.
  # Jobs that are scheduled for later are not waited for.
  module Jobs
    class << self
      #: (String, untyped, untyped, ?String?) -> void
      def note(sign, id, kind, detail = nil)
        now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        File.write(SETTINGS["jobs"], "#{sign}\t#{id}\t#{kind}\t#{now}\t#{detail}\n", mode: "a")
      end

      # Solid Queue schedules every job, most of them for now.
      #
      #: (untyped) -> void
      def queued(job)
        note("+", job.job_id, job.class) if job.scheduled_at.to_f <= Time.now.to_f
      end

      # A job worker has no server that would start the JIT.
      #
      #: (untyped, untyped) { () -> untyped } -> untyped
      def run(id, kind)
        Jit.start
        note(">", id, kind)
        yield
      ensure
        note("-", id, kind)
      end
    end

    # For ActiveJob::Enqueuing.
    module Enqueuing
      #: (*untyped) -> untyped
      def enqueue(*_options)
        super.tap { |job| Jobs.queued(job) if job } # steep:ignore
      end
    end

    # For the class methods of ActiveJob::Execution.
    module Execution
      #: (Hash[String, untyped]) -> untyped
      def execute(job)
        Jobs.run(job["job_id"], job["job_class"]) { super(job) } # steep:ignore
      end
    end

    # For Sidekiq::Processor.
    module Processor
      private

      #: (Hash[String, untyped], *untyped) -> untyped
      def dispatch(job, *_rest)
        Jobs.run(job["jid"], job["class"]) { super } # steep:ignore
      end
    end

    if SETTINGS["jobs"]
      Hooks.on("ActiveJob::Enqueuing") { |enqueuing| Hooks.patch(enqueuing, Enqueuing) }
      Hooks.on("ActiveJob::Execution::ClassMethods") do |execution|
        Hooks.patch(execution, Execution)
      end
      Hooks.on("Sidekiq::Processor") { |processor| Hooks.patch(processor, Processor) }

      Hooks.on("Sidekiq::Client") do |client|
        Hooks.before(client, :raw_push) do |arguments|
          arguments[0].each do |job|
            Jobs.note("+", job["jid"], job["wrapped"] || job["class"]) unless job["at"]
          end
        end
      end

      Hooks.on("ActiveJob::QueueAdapters::SolidQueueAdapter") do |adapter|
        Hooks.before(adapter, :enqueue_all) do |arguments|
          arguments[0].each { |job| Jobs.queued(job) }
        end
      end
    end
  end
end

require_relative "queues" if PacelineProbe::SETTINGS["drain"]
