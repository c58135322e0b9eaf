# frozen_string_literal: true

module Paceline
  module Servers
    # Whatever `command:` in paceline.yml starts. It learns its address from the
    # environment, and since nothing forces it to obey, its sockets are watched.
    class Command < Server
      # How long it may listen on other ports before it listens on its own.
      PATIENCE = 10.0

      # @rbs @astray_since: Float?

      # With these, `bin/rails server` works in an app that lists no server.
      #
      #: () -> Array[String]
      def gems = %w[puma rack]

      #: (Site) -> Array[String]
      def command(site) = ["/bin/sh", "-c", launch.command.to_s]

      #: (Site, Hash[String, String]) -> Hash[String, String]
      def environment(site, env) = env.merge("PORT" => site.port.to_s, "HOST" => "127.0.0.1", "BINDING" => "127.0.0.1")

      # The command may start a proxy of its own.
      #
      #: (Proxies::Proxy?) -> Hash[String, untyped]
      def probe_settings(proxy) = proxy ? super : super.except("sendfile")

      #: () -> String?
      def objection
        "paceline.yml has no `command:`. Add one, such as `command: bin/rails server`." unless launch.command
      end

      #: () -> Regexp?
      def failed_boot = Regexp.union((Server.kinds.values - [Command]).filter_map { |kind| kind.new(launch).failed_boot })

      # It may be a server whose worker does nothing else while a connection is open.
      #
      #: () -> Symbol
      def connections = :closed

      #: (Site, Array[Integer]) -> String?
      def fault(site, pids)
        found = Host::Listeners.of(pids)
        exposed = found.find { |address| !address.start_with?("127.", "[::1]") }
        return "it listens on #{exposed}, beyond loopback. Make `command:` bind $HOST:$PORT" if exposed
        return if found.empty? || found.include?(site.address)
        return if Clock.now - (@astray_since ||= Clock.now) < PATIENCE

        "it listens on #{found.join(", ")}, not on #{site.address}. Make `command:` bind $HOST:$PORT"
      end
    end
  end
end
