# frozen_string_literal: true

require "etc"
require "json"
require "open3"

module Paceline
  module Servers
    # Passenger's built-in engine. `passenger start` would download a runtime and
    # turn it into a daemon, out of the process tree, so this starts the agent itself.
    class Passenger < Server
      OFFLINE = %w[--disable-security-update-check --disable-anonymous-telemetry].freeze #: Array[String]

      # A cache would answer in place of the app, and idle processes would be stopped.
      STEADY = %w[
        --disable-turbocaching --pool-idle-time 0 --max-preloader-idle-time 0 --max-request-queue-size 0
        --disable-friendly-error-pages --no-graceful-exit
      ].freeze #: Array[String]

      ANSWERS = {} #: Hash[Array[String], String?]

      #: () -> Array[String]
      def gems = ["rack"]

      #: (Site) -> Array[String]
      def command(site)
        [
          agent.to_s, "watchdog", "--passenger-root", ask("--root").to_s, *same_user, "--disable-log-prefix",
          "--instance-registry-dir", site.short_scratch, "--spawn-dir", site.scratch,
          "--BC", "--listen", "tcp://#{site.address}", "--environment", rails_env, "--ruby", launch.ruby.path,
          "--app-type", "rack", "--startup-file", site.rackup, "--data-buffer-dir", site.scratch,
          *OFFLINE, *STEADY, *pool, site.root, "--EC"
        ]
      end

      # Bundler goes first, as under --preload-bundler, or Passenger's loader would
      # activate other versions of default gems than the app's.
      #
      #: (Site, Hash[String, String]) -> Hash[String, String]
      def environment(site, env)
        env.merge(
          "RUBYOPT" => [env["RUBYOPT"], ("-rbundler/setup" if env["BUNDLE_GEMFILE"])].compact.join(" "),
          "PASSENGER_DOWNLOAD_NATIVE_SUPPORT_BINARY" => "0", "PASSENGER_COMPILE_NATIVE_SUPPORT_BINARY" => "0"
        )
      end

      #: () -> String?
      def objection
        "Passenger, with its agent, is not installed. Install it (apt-get install passenger)." unless agent
      end

      #: () -> Hash[String, String?]
      def conflicts = {"workers" => needs_master, "threads" => lacks_threads}

      #: () -> Integer
      def workers = launch.workers || [own["max_pool_size"].to_s.to_i, 1].max

      # It loads the app when the first request comes.
      #
      #: () -> String?
      def greeting = Knock::HEAD

      #: () -> Regexp?
      def failed_boot = /Could not spawn process/

      #: () -> Symbol
      def connections = :shared

      private

      # Started by root, it would become nobody, who cannot enter the workspace.
      #
      #: () -> Array[String]
      def same_user = ["--no-user-switching", "--default-user", Etc.getpwuid(Process.euid).name]

      #: () -> Array[String]
      def pool
        preload = launch.preload.nil? ? own["spawn_method"] != "direct" : launch.preload
        ["--min-instances", workers.to_s, "--max-pool-size", workers.to_s, "--spawn-method", preload ? "smart" : "direct",
          "--max-requests", own["max_requests"].to_s.to_i.to_s]
      end

      #: () -> Hash[String, untyped]
      def own
        path = File.join(launch.dir, "Passengerfile.json")
        settings = File.file?(path) ? JSON.parse(TextFile.read(path, limit_mb: 1)) : {} #: untyped
        settings.is_a?(Hash) ? settings : raise(JSON::ParserError, "it holds no object")
      rescue JSON::ParserError => error
        raise InputError, "#{path} cannot be read: #{error.message[0, 200]}. Mend its JSON."
      end

      #: () -> String?
      def agent = ask("about", "support-binaries-dir")&.then { |folder| Sandbox::Executable.find("PassengerAgent", [folder]) }

      # Each answer takes a start of Ruby, and holds for every boot.
      #
      #: (*String) -> String?
      def ask(*question)
        ANSWERS[question] ||= Sandbox::Executable.find("passenger-config")&.then do |program|
          answer, status = Open3.capture2e(Sandbox::Launch.user_env, program, *question, unsetenv_others: true)
          answer.lines.last.to_s.strip if status.success?
        end
      end
    end
  end
end
