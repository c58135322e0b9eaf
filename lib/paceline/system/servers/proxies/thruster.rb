# frozen_string_literal: true

require "socket"

module Paceline
  module Servers
    module Proxies
      # Caches public assets and serves X-Sendfile. It listens on every interface and
      # has no setting against that, so it runs only where loopback is the only one.
      class Thruster < Proxy
        ISOLATED = "unshare --map-user=1000 --map-group=1000 --keep-caps --net sh -c 'ip link set lo up && exec \"$@\"' -- paceline ..."

        # It ends with the command that it wraps. The server runs beside it instead,
        # as it does with the other proxies.
        #
        #: (Site, Site) -> Array[String]
        def command(site, upstream) = [Sandbox::Executable.find("thrust").to_s, "sleep", ((1 << 31) - 1).to_s]

        # The user's own settings could name a domain, for which it would order a certificate.
        #
        #: (Site, Site) -> Hash[String, String]
        def environment(site, upstream)
          ruby = Sandbox::Launch.user_env.select { |name, _| name.match?(/\A(HOME|GEM_(HOME|PATH)|(RBENV|ASDF|MISE)_\w+)\z/) }
          super.merge(ruby).merge("HTTP_PORT" => site.port.to_s, "TARGET_PORT" => upstream.port.to_s, "LOG_REQUESTS" => "0")
        end

        #: () -> String?
        def objection
          return "Thruster is not installed. Install it (gem install thruster)." unless Sandbox::Executable.find("thrust")
          return if Socket.ip_address_list.all? { |address| address.ipv4_loopback? || address.ipv6_loopback? }

          "Thruster listens on every interface, which would open the app to the network. " \
            "Run Paceline where there is only loopback; on Linux: #{ISOLATED}"
        end
      end
    end
  end
end
