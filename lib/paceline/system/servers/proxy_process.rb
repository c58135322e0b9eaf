# frozen_string_literal: true

module Paceline
  module Servers
    # A running proxy.
    class ProxyProcess
      TIMEOUT = 60.0

      attr_reader :location #: Location
      attr_reader :child #: Sandbox::Child

      # @rbs @proxy: Proxies::Proxy

      #: (Sandbox::Workspace, Proxies::Proxy, Location) -> void
      def initialize(workspace, proxy, upstream)
        @proxy = proxy
        @location = Location.new(name, upstream.root, upstream.scratch, workspace)
        command = proxy.command(location, upstream)
        env = proxy.environment(location, upstream)
        @child = workspace.spawn(command, env: env, dir: location.scratch, log: location.log)
      end

      #: () -> String
      def name = @proxy.launch.proxy

      # Waits until it listens. Returns the reason if it does not.
      #
      #: () -> String?
      def await_boot
        Clock.wait_until(TIMEOUT) do
          return if ReadinessCheck.open?(location.port)

          crash
        end
        reason = crash || "The proxy #{name} was not up after #{TIMEOUT.round} s."
        "#{reason}\n#{child.log.account}"
      end

      #: () -> String?
      def crash = ("The proxy #{name} #{child.ending}." if child.status)

      #: () -> void
      def stop = child.stop(@proxy.stop_signal)
    end
  end
end
