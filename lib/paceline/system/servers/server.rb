# frozen_string_literal: true

module Paceline
  module Servers
    # A program that serves an app. Each is a file in this folder, named after it,
    # that gives its command and says where it differs from these defaults.
    class Server
      attr_reader :launch #: Sandbox::Launch

      class << self
        #: (Sandbox::Launch) -> Server
        def for(launch) = kinds.fetch(launch.command ? "command" : launch.server).new(launch)

        #: () -> Hash[String, singleton(Server)]
        def kinds
          all = Servers.constants.sort.to_h { |constant| [constant.downcase.to_s, Servers.const_get(constant)] }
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

      # What it needs in the app's bundle.
      #
      #: () -> Array[String]
      def gems = [name, "rack"]

      # It stays in the foreground, and binds only the site's address.
      #
      #: (Site) -> Array[String]
      def command(site) = raise(NotImplementedError)

      #: (Site, Hash[String, String]) -> Hash[String, String]
      def environment(site, env) = env

      # What the probe must know in this server's processes.
      #
      #: (Proxies::Proxy?) -> Hash[String, untyped]
      def probe_settings(proxy)
        {"server" => name, "standby" => !hooked?, "threads" => launch.threads, "preload" => launch.preload,
         "sendfile" => proxy ? proxy.class.sendfile : [nil]}
      end

      # Why it cannot run on this machine, with the remedy.
      #
      #: () -> String?
      def objection = nil

      # Why it cannot do what the launch asks, by the name of the knob that asks.
      #
      #: () -> Hash[String, String?]
      def conflicts = {}

      # How many workers to wait for, where they cannot tell.
      #
      #: () -> Integer
      def workers = launch.workers || 1

      # What it must have answered before it counts as ready, if anything.
      #
      #: () -> String?
      def greeting = hooked? ? nil : Knock::HEAD

      # Whether the probe has hooks for it. Without them it is served all the same,
      # but its threads and its preloading cannot be confirmed.
      #
      #: () -> bool
      def hooked? = File.exist?(File.join(Sandbox::Launch::PROBE, "paceline_probe/servers/#{name}.rb"))

      # What the log says of a worker that a master would start again for ever.
      #
      #: () -> Regexp?
      def failed_boot = nil

      # What happens to a connection: a worker keeps it (:worker), a part of the
      # server keeps it for all workers (:shared), or it ends with its request (:closed).
      #
      #: () -> Symbol
      def connections = :worker

      # A failure that only this server can see, while it boots.
      #
      #: (Site, Array[Integer]) -> String?
      def fault(site, pids) = nil

      #: () -> String
      def stop_signal = "TERM"

      private

      #: () -> String
      def rails_env = launch.env.fetch("RAILS_ENV")

      # The gem's executable, from the app's bundle.
      #
      #: (*String) -> Array[String]
      def executable(*arguments) = [launch.ruby.path, File.join(Sandbox::Launch::PROBE, "scripts/serve.rb"), name, *arguments]

      #: () -> String?
      def needs_master = ("#{title} always has a master process. Use workers=1 or more." if launch.workers == 0)

      #: () -> String?
      def lacks_threads = ("a worker of #{title} has one thread. Use threads=1, and more workers." if launch.threads.to_i > 1)
    end
  end
end
