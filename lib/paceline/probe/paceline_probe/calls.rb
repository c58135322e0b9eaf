# frozen_string_literal: true

module PacelineProbe
  # Answers the steps that run code in the app: snippets, jobs and tests. It stands in front of
  # the app's middleware. The code comes from the probe's settings. A request only picks a call
  # and gives it values, and must have this boot's key.
  class Calls
    PATH = %r{\A/__paceline/(\d+)\z}
    KEY = "HTTP_X_PACELINE_KEY"

    # Each file in calls/ adds its kind. A kind is made from its definition, and has
    # `call(values, stopwatch)`, which returns a string or plain data.
    KINDS = {} #: Hash[String, untyped]

    # By index: each call, or why it cannot run.
    READY = {} #: Hash[Integer, untyped]
    PROBLEMS = {} #: Hash[Integer, Hash[String, untyped]]

    # Also what `exit`, `abort` and endless recursion raise, which would end the server's thread.
    ERRORS = [
      StandardError, ScriptError, SystemExit, SystemStackError
    ].freeze #: Array[singleton(Exception)]

    # The app has no such thing, but has these `choices`.
    class Unknown < Refused
      attr_accessor :choices #: Array[String]?
    end

    # Every server builds its app with Rack's builder.
    module Building
      #: () -> Calls
      def to_app
        Calls.new(super) # steep:ignore
      end
    end

    class << self
      # The app's bundle is set up by now, so these are the app's own versions.
      #
      #: () -> void
      def prepare
        require "json"
        require "zlib"
        SETTINGS["calls"].each_with_index do |definition, index|
          prepare_one(definition, index)
        end
      end

      # As a request does, the block gets an empty query cache, and gives its connections back.
      #
      #: () { () -> untyped } -> untyped
      def in_executor(&work)
        app = RailsApp.application
        app ? app.executor.wrap(&work) : yield
      end

      # An exception, with the innermost line of the app that it came through.
      #
      #: (Exception) -> String
      def describe(error)
        return error.message if error.is_a?(Refused)

        file, line = AppCode.new.lines(error.backtrace_locations.to_a).first
        place = " (at #{file}:#{line})" if file
        "#{error.class}: #{error.message.scrub.lines.first.to_s.strip[0, 300]}#{place}"
      end

      private

      #: (Hash[String, untyped], Integer) -> void
      def prepare_one(definition, index)
        READY[index] = KINDS.fetch(definition["kind"]).new(definition)
      rescue *ERRORS => error
        choices = error.choices if error.is_a?(Unknown)
        PROBLEMS[index] = {"index" => index, "cause" => describe(error), "choices" => choices}
      end
    end

    # @rbs @app: untyped

    #: (untyped) -> void
    def initialize(app)
      @app = app
    end

    #: (untyped) -> untyped
    def call(env)
      index = env["PATH_INFO"].to_s[PATH, 1] if env[KEY] == SETTINGS.fetch("call_key")
      return @app.call(env) unless index

      stopwatch = Stopwatch.new(env)
      stopwatch.aside { answer(READY.fetch(index.to_i), env, stopwatch) }
    end

    private

    #: (untyped, untyped, Stopwatch) -> untyped
    def answer(work, env, stopwatch)
      result = work.call(JSON.parse(env["rack.input"].read), stopwatch)
      time = {"x-paceline-time" => stopwatch.to_s}
      return respond(200, "text/plain", result, time) if result.is_a?(String)

      respond(200, "application/json", JSON.generate(result), time)
    rescue *ERRORS => error
      respond(500, "text/plain", Calls.describe(error), {})
    end

    #: (Integer, String, String, Hash[String, String]) -> untyped
    def respond(status, type, body, headers)
      about = {"content-type" => type, "content-length" => body.bytesize.to_s}
      [status, about.merge(headers), [body]]
    end

    %w[Rack::Builder Puma::Rack::Builder].each do |name|
      Hooks.on(name) { |builder| Hooks.patch(builder, Building) }
    end
    Worker::AT_START << -> { prepare }
    Worker::QUESTIONS["calls"] = ->(*) { {"problems" => PROBLEMS.values} }
  end
end

require_relative "app_code"
kinds = Dir.entries("#{__dir__}/calls").grep(/\.rb\z/).sort
kinds.each { |name| require_relative "calls/#{name}" }
