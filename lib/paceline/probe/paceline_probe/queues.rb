# frozen_string_literal: true

module PacelineProbe
  # What the processes of a drain need: each file in queues/ makes the workers of one job system
  # report as a server's do, sizes them, and can empty its queues.
  #
  # A job that fails is logged (!) and not tried again. It would come back in another
  # variant's turn.
  module Queues
    # By the name of its Active Job adapter, what empties a system's queues.
    CLEAR = {} #: Hash[String, ^() -> void]

    class << self
      # What a knob asks for. Nil leaves it to the app's config.
      #
      #: (String) -> Integer?
      def wanted(knob)
        SETTINGS["job_#{knob}"]
      end

      # A job that another one performs inline was never enqueued, and its caller deals with it.
      #
      #: (untyped, String) -> void
      def failed(job, cause)
        Jobs.note("!", job.job_id, job.class, cause) if job.enqueued_at || job.provider_job_id
      end
    end

    # For ActiveJob::Base. `retry_on`, `discard_on` and `rescue_from` hide errors from the workers.
    module Failures
      #: (Exception) -> untyped
      def rescue_with_handler(error)
        Queues.failed(self, "raised #{Calls.describe(error)}")
        super # steep:ignore
      end

      #: (*untyped) -> nil
      def retry_job(*_options)
        Queues.failed(self, "asked to be retried")
        nil
      end
    end

    Hooks.on("ActiveJob::Base") { |base| Hooks.patch(base, Failures) }
  end
end

%w[sidekiq solid_queue good_job].each { |name| require_relative "queues/#{name}" }
