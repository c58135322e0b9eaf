# frozen_string_literal: true

module PacelineProbe
  # Puts the scenario's jobs on their queues, as the app's own code would.
  module Enqueuer
    class << self
      # Tells Paceline the adapter of each job. Jobs that already wait, in the copy of the data or
      # since the boot, are dropped.
      #
      #: () -> void
      def start
        Calls.prepare
        jobs = Calls::READY.values.grep(Calls::Job)
        adapters = jobs.map { |job| [job.job_class.name, adapter(job)] }.to_h
        Calls.in_executor { adapters.values.uniq.each { |name| Queues::CLEAR[name]&.call } }
        File.write(SETTINGS["jobs"], "")
        Worker::QUESTIONS["enqueue"] = ->(*arguments) { enqueue_all(arguments[0]) }
        Worker.listen
        PacelineProbe.publish("enqueuer", "pid" => Process.pid, "adapters" => adapters)
      end

      private

      # An app may give Active Job an adapter object, which has no name.
      #
      #: (Calls::Job) -> String
      def adapter(job)
        job_class = job.job_class
        return job_class.respond_to?(:perform_async) ? "sidekiq" : "none" unless job.active_job?

        kind = job_class.queue_adapter.class.name.to_s.underscore
        Queues::CLEAR.keys.find { |name| kind.include?(name) } || job_class.queue_adapter_name.to_s
      end

      #: (Array[[Integer, String]]) -> Hash[String, untyped]
      def enqueue_all(orders)
        {"jobs" => orders.map { |index, json| enqueue(Calls::READY.fetch(index), json) }}
      end

      #: (Calls::Job, String) -> Hash[String, untyped]
      def enqueue(job, json)
        start = now
        outcome = begin
          Calls.in_executor { push(job, JSON.parse(json)) }
        rescue *Calls::ERRORS => error
          {"failure" => "that raised #{Calls.describe(error)}"}
        end
        outcome.merge("start" => start, "end" => now)
      end

      #: (Calls::Job, Array[untyped]) -> Hash[String, untyped]
      def push(job, arguments)
        job_class = job.job_class
        if job.active_job?
          values = ActiveJob::Arguments.deserialize(job.serialized(arguments)["arguments"])
          instance = job_class.new(*values)
          id = instance.job_id if instance.enqueue
          queue = instance.queue_name
        else
          id = job_class.perform_async(*arguments)
          queue = job_class.get_sidekiq_options["queue"]
        end
        return {"id" => id.to_s, "queue" => queue.to_s} if id

        {"failure" => "a callback, a middleware or a limit on equal jobs turned it down"}
      end

      #: () -> Float
      def now
        Process.clock_gettime(Process::CLOCK_MONOTONIC)
      end
    end
  end
end
