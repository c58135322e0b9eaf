# frozen_string_literal: true

require "socket"

module Paceline
  module Servers
    module Proxies
      # Caches public assets and serves X-Sendfile. It always listens on every interface, so it
      # runs only on a machine that has nothing but loopback.
      class Thruster < Proxy
        ISOLATED = "unshare --map-user=1000 --map-group=1000 --keep-caps --net " \
          "sh -c 'ip link set lo up && exec \"$@\"' -- paceline ..."

        # `thrust` is a gem's executable, and needs these to find its Ruby and its gem.
        RUBY_VARIABLES = /\A(HOME|GEM_(HOME|PATH)|(RBENV|ASDF|MISE)_\w+)\z/

        # Thruster wraps a command and ends with it. Here it wraps an endless `sleep`, and the
        # server runs beside it, as with the other proxies.
        #
        #: (Location, Location) -> Array[String]
        def command(location, upstream) = [program.to_s, "sleep", ((1 << 31) - 1).to_s]

        # The user's own variables are left out. They could name a domain, and Thruster would then
        # order a certificate for it.
        #
        #: (Location, Location) -> Hash[String, String]
        def environment(location, upstream)
          ruby = Sandbox::Launch.user_env.select { |name, _| name.match?(RUBY_VARIABLES) }
          ports = {"HTTP_PORT" => location.port.to_s, "TARGET_PORT" => upstream.port.to_s}
          super.merge(ruby, ports, {"LOG_REQUESTS" => "0"})
        end

        #: () -> String?
        def objection
          return "Thruster is not installed. Install it (gem install thruster)." unless program
          return if Socket.ip_address_list.all? { |ip| ip.ipv4_loopback? || ip.ipv6_loopback? }

          "Thruster listens on every interface, which would open the app to the network. " \
            "Run Paceline where there is only loopback; on Linux: #{ISOLATED}"
        end

        private

        #: () -> String?
        def program = Sandbox::Executable.find("thrust")
      end
    end
  end
end
