# frozen_string_literal: true

module PacelineProbe
  # In each process that serves requests, one thread sleeps on a named pipe and
  # answers Paceline's questions. The files in servers/ say which those are.
  module Worker
    ORDERLY_SIGNALS = Signal.list.values_at("TERM", "INT", "QUIT").freeze #: Array[Integer?]

    # Other parts of the probe add what they can answer, and what a worker does when it starts.
    QUESTIONS = {} #: Hash[String, ^(*untyped) -> Hash[String, untyped]]
    AT_START = [] #: Array[^() -> void]

    # @rbs self.@pid: Integer?
    # @rbs self.@listening: Integer?
    # @rbs self.@doomed: bool?
    # @rbs self.@server: Hash[String, untyped]?

    class << self
      # A setting of the running server, after its flags and its config file.
      #
      #: (Symbol) -> untyped
      def option(name)
        return Puma.cli_config.options[name] if defined?(Puma.cli_config) && Puma.cli_config

        SETTINGS["threads"] if name == :max_threads
      end

      #: () -> Hash[String, untyped]
      def server
        @server.to_h.merge("sendfile" => Sendfile.header)
      end

      #: (String) -> String?
      def version(gem)
        specification = Gem.loaded_specs[gem] #: untyped
        specification&.version&.to_s
      end

      # Whether this process is a worker, or was forked from one.
      #
      #: () -> bool
      def started?
        !@pid.nil?
      end

      # Called when this process has loaded the app and is about to serve it. What
      # a server cannot tell about itself is nil.
      #
      #: (String, untyped, Hash[String, untyped]) -> void
      def start(name, version, shape)
        return if @pid == Process.pid

        pid = @pid = Process.pid
        @server = {"server" => name, "server_version" => version}.merge(shape)
        Jit.start
        AT_START.each(&:call)
        listen
        at_exit { retire($!) if Process.pid == pid }
        now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        born = {"counters" => Observation.counters, "at" => now}
        PacelineProbe.publish("#{pid}.worker", shape.merge(born))
      end

      #: () -> void
      def listen
        return if @listening == Process.pid

        pid = @listening = Process.pid
        path = File.join(SETTINGS["folder"], "#{pid}.pipe")
        File.mkfifo(path)
        pipe = File.open(path, "r+b")
        listener = Thread.new do
          loop { PacelineProbe.publish("#{pid}.answer", answer(Marshal.load(pipe))) }
        end
        listener.name = "paceline probe"
        listener.thread_variable_set(:fork_safe, true)
      end

      # Called when the server replaces this worker for a fault, even if it then exits normally.
      #
      #: () -> void
      def doom
        @doomed = true
      end

      private

      # A worker that is killed or calls `exit!` never gets here.
      #
      #: (untyped) -> void
      def retire(cause)
        orderly = cause.nil? || (cause.is_a?(SystemExit) && cause.success?) ||
          (cause.is_a?(SignalException) && ORDERLY_SIGNALS.include?(cause.signo))
        PacelineProbe.publish("#{@pid}.retired", Observation.counters) if orderly && !@doomed
      rescue SystemCallError
        nil
      end

      #: (Array[String]) -> Hash[String, untyped]
      def answer(message)
        question, *arguments = message
        case question
        when "facts" then Observation.facts
        when "counters" then Observation.counters
        when "serve" then Standby.serve
        when "session" then Session.new(arguments[0], arguments[1], arguments[2]).create
        else QUESTIONS.fetch(question.to_s).call(*arguments)
        end
      rescue StandardError, ScriptError => error
        summary = "#{error.class}: #{error.message.lines.first.to_s.strip}"
        {"error" => error.is_a?(Refused) ? error.message : summary}
      end
    end
  end
end

%w[header_bridge sendfile standby].each { |part| require_relative part }
servers = Dir.entries("#{__dir__}/servers").grep(/\.rb\z/).sort
servers.each { |name| require_relative "servers/#{name}" }
