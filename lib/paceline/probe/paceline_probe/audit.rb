# frozen_string_literal: true

module PacelineProbe
  # Traces each request of a Rails app. Once it is answered, Paceline asks what
  # the checks in audit/checks find in it.
  module Audit
    CHECKS = [] #: Array[Check]
    TRACES = [] #: Array[Trace]

    # How long to wait for a body to be closed. A response can reach Paceline before that.
    PATIENCE_MS = 5000.0

    # @rbs!
    #   type proceed = ^() -> untyped

    # @rbs self.@code: AppCode?

    class << self
      #: () -> AppCode
      def code
        @code ||= AppCode.new
      end

      # What the `db_latency` knob adds to each statement. Only fewer statements save it.
      #
      #: () -> Float
      def round_trip_ms
        SETTINGS["db_latency_ms"].to_f
      end

      # Wraps methods of a class in the block, while a request is traced. The block is given the
      # trace, the receiver, the arguments, a lambda that calls the method, and the caller's block.
      #
      #: (String, *Symbol)
      #   { (Trace, untyped, Array[untyped], proceed, untyped) -> untyped } -> void
      def around(owner, *names, &advice)
        Hooks.on(owner) { |opened| Hooks.patch(opened, patch(*names, &advice)) }
      end

      # The module that does that wrapping, for a class that is already loaded.
      #
      #: (*Symbol) { (Trace, untyped, Array[untyped], proceed, untyped) -> untyped } -> Module
      def patch(*names, &advice)
        patch = Module.new #: untyped
        names.each do |name|
          patch.send(:define_method, name) do |*arguments, &block|
            trace = Trace.current
            next super(*arguments, &block) unless trace # steep:ignore

            proceed = -> { super(*arguments, &block) } # steep:ignore
            advice.call(trace, self, arguments, proceed, block)
          end
          patch.send(:ruby2_keywords, name) if patch.respond_to?(:ruby2_keywords, true)
        end
        patch
      end

      #: () { () -> untyped } -> untyped
      def trace
        return yield if Trace.current || PacelineProbe.aside?

        trace = Trace.current = Trace.new
        TRACES << trace
        begin
          status, headers, body = yield
          response = [status, headers, Body.new(body, trace)]
        ensure
          trace.finish unless response
        end
      end

      # What the checks find in the requests since the last question.
      #
      #: () -> Hash[String, untyped]
      def answer
        traces = TRACES.shift(TRACES.size)
        deadline = Trace.clock + PATIENCE_MS
        sleep 0.001 until traces.all?(&:finished_at) || Trace.clock > deadline
        unclosed = traces.reject(&:finished_at).each(&:finish)
        problems = [] #: Array[String]
        hits = (traces - unclosed).product(CHECKS).flat_map do |trace, check|
          examine(trace, check, problems)
        end
        {"hits" => hits, "problems" => problems, "has_copy" => DatabaseCopy.exists?}
      end

      private

      # An error's message may quote a statement's values, so only its class is reported.
      #
      #: (Trace, Check, Array[String]) -> Array[Check::hit]
      def examine(trace, check, problems)
        check.hits(trace)
      rescue => error
        problems << "#{check.code} (#{error.class})"
        []
      end
    end

    # The app as its server calls it.
    module Application
      #: (Hash[String, untyped]) -> untyped
      def call(env)
        Audit.trace { super } # steep:ignore
      end
    end
  end
end

require_relative "query"
%w[
  call step trace body loop records statement database_copy scans check active_record cable
].each { |name| require_relative "audit/#{name}" }
checks = Dir.entries("#{__dir__}/audit/checks").grep(/\.rb\z/).sort
checks.each { |name| require_relative "audit/checks/#{name}" }

PacelineProbe::Hooks.on("Rails::Application") do |application|
  PacelineProbe::Hooks.patch(application, PacelineProbe::Audit::Application)
end
PacelineProbe::Worker::QUESTIONS["audit"] = ->(*) { PacelineProbe::Audit.answer }
