# frozen_string_literal: true

require "etc"
require "json"
require "open3"

module Paceline
  module Servers
    # Passenger's built-in engine. `passenger start` would download a runtime and run it as a
    # daemon, outside the process tree. So Paceline starts Passenger's agent directly.
    class Passenger < Server
      OFFLINE = %w[
        --disable-security-update-check --disable-anonymous-telemetry
      ].freeze #: Array[String]

      # Without these, a cache would answer in place of the app, and idle workers would stop.
      STEADY = %w[
        --disable-turbocaching --pool-idle-time 0 --max-preloader-idle-time 0
        --max-request-queue-size 0 --disable-friendly-error-pages --no-graceful-exit
      ].freeze #: Array[String]

      ANSWERS = {} #: Hash[Array[String], String?]

      #: () -> Array[String]
      def gems = ["rack"]

      #: (Location) -> Array[String]
      def command(location)
        [
          agent.to_s, "watchdog", "--passenger-root", passenger_config("--root").to_s, *same_user,
          "--disable-log-prefix", "--instance-registry-dir", location.short_scratch,
          "--spawn-dir", location.scratch,
          "--BC", "--listen", "tcp://#{location.address}", "--environment", rails_env,
          "--ruby", launch.ruby.path, "--app-type", "rack", "--startup-file", location.rackup,
          "--data-buffer-dir", location.scratch, *OFFLINE, *STEADY, *pool, location.root, "--EC"
        ]
      end

      # Bundler must load first, as with --preload-bundler. Otherwise Passenger's loader activates
      # other versions of default gems than the app needs.
      #
      #: (Location, Hash[String, String]) -> Hash[String, String]
      def environment(location, env)
        bundler = "-rbundler/setup" if env["BUNDLE_GEMFILE"]
        env.merge(
          "RUBYOPT" => [env["RUBYOPT"], bundler].compact.join(" "),
          "PASSENGER_DOWNLOAD_NATIVE_SUPPORT_BINARY" => "0",
          "PASSENGER_COMPILE_NATIVE_SUPPORT_BINARY" => "0"
        )
      end

      #: () -> String?
      def objection
        return if agent

        "Passenger, with its agent, is not installed. Install it (apt-get install passenger)."
      end

      #: () -> Hash[String, String?]
      def conflicts = {"workers" => needs_master, "threads" => lacks_threads}

      #: () -> Integer
      def workers = launch.workers || [setting("max_pool_size").to_i, 1].max

      # It loads the app when the first request comes.
      #
      #: () -> String?
      def first_request = ReadinessCheck::HEAD

      #: () -> Regexp?
      def failed_boot = /Could not spawn process/

      #: () -> Symbol
      def connections = :shared

      private

      # Started by root, it would switch to the user `nobody`, who cannot enter the workspace.
      #
      #: () -> Array[String]
      def same_user = ["--no-user-switching", "--default-user", Etc.getpwuid(Process.euid).name]

      #: () -> Array[String]
      def pool
        preload = launch.preload.nil? ? setting("spawn_method") != "direct" : launch.preload
        [
          "--min-instances", workers.to_s, "--max-pool-size", workers.to_s,
          "--spawn-method", preload ? "smart" : "direct",
          "--max-requests", setting("max_requests").to_i.to_s
        ]
      end

      # A value from the app's Passengerfile.json. Empty if there is none.
      #
      #: (String) -> String
      def setting(key)
        path = File.join(launch.dir, "Passengerfile.json")
        return "" unless File.file?(path)

        settings = JSON.parse(TextFile.read(path, limit_mb: 1))
        raise JSON::ParserError, "it holds no object" unless settings.is_a?(Hash)

        settings[key].to_s
      rescue JSON::ParserError => error
        raise InputError.new("#{path} cannot be read: #{error.message[0, 200]}.", code: :bad_file,
          file: path, remedy: "Fix its JSON.")
      end

      #: () -> String?
      def agent
        folder = passenger_config("about", "support-binaries-dir")
        Sandbox::Executable.find("PassengerAgent", [folder]) if folder
      end

      # Each call starts a Ruby, so its answer is kept for later boots.
      #
      #: (*String) -> String?
      def passenger_config(*arguments)
        ANSWERS[arguments] ||= begin
          program = Sandbox::Executable.find("passenger-config") or return
          env = Sandbox::Launch.user_env
          # Debian's script works only with the Ruby beside it, which may not be first on the PATH.
          env = env.merge("PATH" => "#{File.dirname(program)}:#{env["PATH"]}")
          answer, status = Open3.capture2e(env, program, *arguments, unsetenv_others: true)
          answer.lines.last.to_s.strip if status.success?
        end
      end
    end
  end
end
