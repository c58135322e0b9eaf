# frozen_string_literal: true

module Paceline
  module Servers
    # A program that serves an app. To add one, write a subclass in this folder, named after the
    # program. It gives its `command`, and overrides the defaults that do not fit.
    class Server
      attr_reader :launch #: Sandbox::Launch

      class << self
        #: (Sandbox::Launch) -> Server
        def for(launch) = kinds.fetch(launch.command ? "command" : launch.server).new(launch)

        #: () -> Hash[String, singleton(Server)]
        def kinds
          all = Servers.constants.sort.to_h { [_1.downcase.to_s, Servers.const_get(_1)] }
          all.select { |_, kind| kind < Server }
        end
      end

      #: (Sandbox::Launch) -> void
      def initialize(launch)
        @launch = launch
      end

      #: () -> String
      def title = self.class.name.to_s.split("::").fetch(-1)

      #: () -> String
      def name = title.downcase

      # The gems that it needs in the app's bundle.
      #
      #: () -> Array[String]
      def gems = [name, "rack"]

      # The command must stay in the foreground, and bind only the location's address.
      #
      #: (Location) -> Array[String]
      def command(location) = raise(NotImplementedError)

      #: (Location, Hash[String, String]) -> Hash[String, String]
      def environment(location, env) = env

      # What the probe must know in this server's processes.
      #
      #: (Proxies::Proxy?) -> Sandbox::Channel::message
      def probe_settings(proxy)
        {
          "server" => name, "standby" => !hooked?, "threads" => launch.threads,
          "preload" => launch.preload, "sendfile" => proxy ? proxy.class.sendfile : [nil]
        }
      end

      # Why it cannot run on this machine, with the remedy.
      #
      #: () -> String?
      def objection = nil

      # Why it cannot do what the launch asks, by the name of the knob that asks.
      #
      #: () -> Hash[String, String?]
      def conflicts = {}

      # How many workers to wait for, if the workers do not report that number.
      #
      #: () -> Integer
      def workers = launch.workers || 1

      # A request that it must answer before it counts as ready.
      #
      #: () -> String?
      def first_request = hooked? ? nil : ReadinessCheck::HEAD

      # Whether the probe has hooks for it. It runs without them too, but then its threads and its
      # preloading cannot be confirmed.
      #
      #: () -> bool
      def hooked?
        File.exist?(File.join(Sandbox::Launch::PROBE, "paceline_probe/servers/#{name}.rb"))
      end

      # Matches the log of a worker that cannot boot. The master would restart it for ever.
      #
      #: () -> Regexp?
      def failed_boot = nil

      # What happens to a connection: a worker keeps it (:worker), a part of the
      # server keeps it for all workers (:shared), or it ends with its request (:closed).
      #
      #: () -> Symbol
      def connections = :worker

      # Why the boot has failed, for a cause that only this kind of server has.
      #
      #: (Location, Array[Integer]) -> String?
      def fault(location, pids) = nil

      #: () -> String
      def stop_signal = "TERM"

      private

      #: () -> String
      def rails_env = launch.env.fetch("RAILS_ENV")

      # The command that runs the gem's executable from the app's bundle.
      #
      #: (*String) -> Array[String]
      def executable(*arguments)
        [launch.ruby.path, File.join(Sandbox::Launch::PROBE, "scripts/serve.rb"), name, *arguments]
      end

      #: () -> String?
      def needs_master
        "#{title} always has a master process. Use workers=1 or more." if launch.workers == 0
      end

      #: () -> String?
      def lacks_threads
        return if launch.threads.to_i <= 1

        "a worker of #{title} has one thread. Use threads=1, and more workers."
      end
    end
  end
end
