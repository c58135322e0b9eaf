# frozen_string_literal: true

module PacelineProbe
  # Tells of the profilers and monitoring agents that record a worker's requests. That a
  # gem is loaded means nothing, so each is known by a method that runs only when it
  # records. The hook on that method is removed by its first call.
  module Instruments
    # The name, the class and the method. A dot marks a method of the class itself.
    SIGNS = [
      ["rack-mini-profiler", "Rack::MiniProfiler.create_current"],
      ["Bullet", "Bullet.start_request"],
      ["New Relic", "NewRelic::Agent::Transaction#commit!"],
      ["Datadog", "Datadog::Tracing::Tracer#start_span"],
      ["Skylight", "Skylight::Trace#submit"],
      ["Scout", "ScoutApm::TrackedRequest#record!"],
      ["AppSignal", "Appsignal::Transaction#complete"],
      ["Sentry's tracing", "Sentry::Client#event_from_transaction"],
      ["OpenTelemetry", "OpenTelemetry::SDK::Trace::Span#finish"],
      ["Elastic APM", "ElasticAPM::Transaction#start"]
    ].freeze #: Array[[String, String]]

    class << self
      # Calls while the app boots are ignored. The block may say that a call records nothing.
      #
      #: (String, String) ?{ (untyped) -> boolish } -> void
      def watch(name, sign, &recording)
        path, mark, method = sign.rpartition(/[.#]/)
        Hooks.on(path) do |opened|
          Hooks.until_true((mark == ".") ? opened.singleton_class : opened, method.to_sym) do
            next false unless Worker.started?

            PacelineProbe.report("instrument", name) if !recording || recording.call(self)
            true
          end
        end
      end

      # An account that may see rack-mini-profiler gets a cookie, and is profiled from
      # its next request on.
      #
      #: (untyped) -> boolish
      def admitted?(settings)
        config = Rack::MiniProfiler.config
        return false unless config.enabled && Rack::MiniProfiler.request_authorized?

        env = settings.instance_variable_get(:@request)&.env
        env && (!config.pre_authorize_cb || config.pre_authorize_cb.call(env))
      end
    end

    SIGNS.each { |name, sign| watch(name, sign) }
    watch("rack-mini-profiler", "Rack::MiniProfiler::ClientSettings#write!") do |settings|
      admitted?(settings)
    end
  end
end
