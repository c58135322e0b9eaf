# frozen_string_literal: true

module PacelineProbe
  class Calls
    # Performs a job of Active Job or Sidekiq, as a worker would once it has fetched it.
    class Job
      attr_reader :job_class #: untyped

      #: (Hash[String, untyped]) -> void
      def initialize(definition)
        @job_class = Calls.in_executor { find(definition["name"]) }
        return if active_job? || (job_class.is_a?(Class) && job_class.method_defined?(:perform))

        raise unknown("it is no job, as it has no method `perform`")
      end

      # What a job returns means nothing, so it is not compared.
      #
      #: (Array[untyped], Stopwatch) -> String
      def call(arguments, stopwatch)
        job = serialized(arguments) if active_job?
        Calls.in_executor do
          stopwatch.measure { job ? execute(job) : job_class.new.perform(*arguments) }
        end
        "performed"
      rescue *ERRORS => error
        raise Refused, "it raised #{Calls.describe(error)}"
      end

      #: () -> boolish
      def active_job?
        defined?(::ActiveJob::Base) && job_class.is_a?(Class) && job_class < ::ActiveJob::Base
      end

      # The job as Active Job puts it on a queue. Finding its records is part of its work.
      #
      #: (Array[untyped]) -> Hash[String, untyped]
      def serialized(arguments)
        written = arguments.map { |argument| serialize(argument) }
        last = written.last
        if last.is_a?(Hash) && last.key?("_aj_symbol_keys") && keywords?
          last["_aj_ruby2_keywords"] = last.delete("_aj_symbol_keys")
        end
        job_class.new.serialize.merge("arguments" => written)
      end

      private

      # `retry_on` and `discard_on` return the error that they handle. A job that fails is quick.
      #
      #: (Hash[String, untyped]) -> void
      def execute(job)
        outcome = ::ActiveJob::Base.execute(job)
        raise outcome if outcome.is_a?(Exception)
      end

      #: (untyped) -> untyped
      def serialize(value)
        case value
        when Array then value.map { |item| serialize(item) }
        when Hash
          value.map { |key, item| [key, serialize(item)] }.to_h.merge("_aj_symbol_keys" => value.keys)
        when %r{\Agid://} then {"_aj_globalid" => value}
        else value
        end
      end

      #: () -> bool
      def keywords?
        kinds = job_class.instance_method(:perform).parameters.map(&:first)
        (kinds & [:key, :keyreq, :keyrest]).any?
      end

      # A NameError for another name comes from the job's own file.
      #
      #: (String) -> untyped
      def find(name)
        name.split("::").reduce(Object) { |owner, part| owner.const_get(part, false) }
      rescue NameError => error
        raise unless name.split("::").include?(error.name.to_s)

        raise unknown("the app has no such class")
      end

      #: (String) -> Unknown
      def unknown(cause)
        files = Dir.glob("app/{jobs,sidekiq,workers}/**/*.rb").grep_v(%r{/concerns/|/application_})
        paths = files.map { |file| file.split("/", 3).last.to_s.chomp(".rb") } #: untyped
        error = Unknown.new(cause)
        error.choices = RailsApp.application ? paths.map(&:camelize).sort : []
        error
      end

      KINDS["job"] = self
    end
  end
end
