# frozen_string_literal: true

module Paceline
  module Servers
    # One run of a proxy.
    class Front
      TIMEOUT = 60.0

      attr_reader :site #: Site
      attr_reader :child #: Sandbox::Child

      # @rbs @proxy: Proxies::Proxy

      #: (Sandbox::Workspace, Proxies::Proxy, Site) -> void
      def initialize(workspace, proxy, upstream)
        @proxy = proxy
        @site = Site.new(name, upstream.root, upstream.scratch, workspace)
        command = proxy.command(site, upstream)
        @child = workspace.spawn(command, env: proxy.environment(site, upstream), dir: site.scratch, log: site.log)
      end

      #: () -> String
      def name = @proxy.launch.proxy

      # Waits until it listens. The reason, if that will not happen.
      #
      #: () -> String?
      def await_boot
        deadline = Clock.now + TIMEOUT
        sleep 0.005 until (up = Knock.open?(site.port)) || child.status || Clock.now > deadline
        "#{crash || "The proxy #{name} was not up after #{TIMEOUT.round} s."}\n#{child.log.account}" unless up
      end

      #: () -> String?
      def crash = ("The proxy #{name} #{child.ending}." if child.status)

      #: () -> void
      def stop = child.stop(@proxy.stop_signal)
    end
  end
end
