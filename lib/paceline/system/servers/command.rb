# frozen_string_literal: true

module Paceline
  module Servers
    # The server that `command:` in paceline.yml starts. It gets its address from the environment.
    # It might ignore that, so its sockets are checked.
    class Command < Server
      # How long it may listen on other ports before it listens on its own.
      PATIENCE = 10.0
      REMEDY = "Make `command:` bind $HOST:$PORT"

      # @rbs @wrong_port_since: Float?

      # With these, `bin/rails server` works in an app whose Gemfile lists no server.
      #
      #: () -> Array[String]
      def gems = %w[puma rack]

      #: (Location) -> Array[String]
      def command(location) = ["/bin/sh", "-c", launch.command.to_s]

      #: (Location, Hash[String, String]) -> Hash[String, String]
      def environment(location, env)
        env.merge("PORT" => location.port.to_s, "HOST" => "127.0.0.1", "BINDING" => "127.0.0.1")
      end

      # The command may start a proxy of its own.
      #
      #: (Proxies::Proxy?) -> Sandbox::Channel::message
      def probe_settings(proxy) = proxy ? super : super.except("sendfile")

      #: () -> String?
      def objection
        return if launch.command

        "paceline.yml has no `command:`. Add one, such as `command: bin/rails server`."
      end

      # The command may start any of the other servers.
      #
      #: () -> Regexp?
      def failed_boot
        others = Server.kinds.values - [Command]
        Regexp.union(others.filter_map { |kind| kind.new(launch).failed_boot })
      end

      # It may be a server whose worker does nothing else while a connection is open.
      #
      #: () -> Symbol
      def connections = :closed

      #: (Location, Array[Integer]) -> String?
      def fault(location, pids)
        found = Host::Listeners.of(pids)
        exposed = found.find { |address| !address.start_with?("127.", "[::1]") }
        return "it listens on #{exposed}, beyond loopback. #{REMEDY}" if exposed
        return if found.empty? || found.include?(location.address)
        return if Clock.now - (@wrong_port_since ||= Clock.now) < PATIENCE

        "it listens on #{found.join(", ")}, not on #{location.address}. #{REMEDY}"
      end
    end
  end
end
