# frozen_string_literal: true

module PacelineProbe
  # In each process that serves requests, one thread sleeps on a named pipe and
  # answers Paceline's questions.
  module Worker
    class << self
      # A setting of the running server, after its flags and its config file.
      #
      #: (Symbol) -> untyped
      def option(name)
        Puma.cli_config.options[name] if defined?(Puma.cli_config) && Puma.cli_config
      end

      #: () -> Hash[String, untyped]
      def server
        workers = option(:workers).to_i
        {
          "server" => "puma", "server_version" => Puma::Const::PUMA_VERSION, "cluster" => workers > 0,
          "workers" => [workers, 1].max, "threads" => option(:max_threads).to_i,
          "preload" => workers > 0 && !!option(:preload_app)
        }
      end

      # Called when this process has loaded the app and is about to serve it.
      #
      #: () -> void
      def start
        return if @pid == Process.pid

        @pid = Process.pid
        Jit.start
        path = File.join(SETTINGS["folder"], "#{@pid}.pipe")
        File.mkfifo(path)
        pipe = File.open(path, "r+b")
        Thread.new { loop { PacelineProbe.publish("#{@pid}.answer", answer(Marshal.load(pipe))) } }.tap do |thread|
          thread.name = "paceline probe"
          thread.thread_variable_set(:fork_safe, true)
        end
        PacelineProbe.publish("#{@pid}.worker", server)
      end

      private

      #: (Array[String]) -> Hash[String, untyped]
      def answer(message)
        question, *arguments = message
        case question
        when "facts" then Observation.facts
        when "counters" then Observation.counters
        else {"cookies" => Session.cookies(arguments[0], arguments[1])}
        end
      rescue StandardError, ScriptError => error
        {"error" => error.is_a?(Refused) ? error.message : "#{error.class}: #{error.message.lines.first.to_s.strip}"}
      end
    end

    # Puma's control and metrics endpoints are servers too, on other ports.
    Hooks.on("Puma::Server") do |server|
      Hooks.before(server, :run) do
        addresses = binder.ios.map { |io| io.to_io.local_address } # steep:ignore NoMethod
        Worker.start if addresses.any? { |address| address.ip? && address.ip_port == SETTINGS["port"] }
      end
    end
  end
end
