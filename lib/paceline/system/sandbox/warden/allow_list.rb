# frozen_string_literal: true

require "socket"

module Paceline
  module Sandbox
    module Warden
      # What confined processes may connect to, besides the servers that they run themselves.
      # An entry is `host`, `host:port`, or the path of a socket or of a folder of sockets.
      class AllowList
        DATA_PORTS = [3306, 5432, 6379, 11_211, 27_017].freeze #: Array[Integer]
        DNS = 53
        HERE = %w[127.0.0.1 ::1 0.0.0.0 ::].freeze #: Array[String]

        # The C library asks these for the names of hosts and users.
        NAME_SERVICES = %w[
          /run/nscd /run/systemd/resolve /run/systemd/userdb /run/avahi-daemon /run/nslcd
          /var/lib/sss/pipes
        ].freeze #: Array[String]

        # A host name may get more addresses, so it is looked up again after this many seconds.
        FRESH = 5

        # @rbs @allowed: Array[String]
        # @rbs @originals: Array[String]
        # @rbs @open: bool
        # @rbs @known: Hash[String, [Array[String], Float]]

        # An entry's host, and its port if it has one.
        #
        #: (String) -> [String, Integer?]
        def self.split(entry)
          found = entry.match(/\A(?:\[(.*)\]|([^:]*)):(\d+)\z/) or return [entry.delete("[]"), nil]
          [(found[1] || found[2]).to_s, found[3].to_i]
        end

        # `originals` are the user's database servers, which are never allowed. With `open`, every
        # address is allowed, except for the usual ports of databases and caches.
        #
        #: (Array[String], originals: Array[String], open: bool) -> void
        def initialize(allowed, originals:, open:)
          @allowed = allowed
          @originals = originals
          @open = open
          @known = {}
        end

        #: () -> Array[String]
        def paths = @allowed.grep(%r{\A/})

        #: () -> Array[String]
        def hosts = @allowed - paths

        #: () -> bool
        def open? = @open

        # All the ports that are allowed, or nil if some host is allowed any.
        #
        #: () -> Array[Integer]?
        def ports
          named = hosts.map { |entry| AllowList.split(entry).last }
          [DNS, *named.compact] if named.all? && !open?
        end

        # A server on this machine may answer at each of its addresses.
        #
        #: (Addrinfo) -> bool
        def original?(address)
          listed?(@originals, address) ||
            (listed?(@originals, Addrinfo.tcp("127.0.0.1", address.ip_port)) && local?(address))
        end

        #: (Addrinfo) -> bool
        def allow?(address)
          address.ip_port == DNS || (@open && !store?(address)) || listed?(@allowed, address)
        end

        #: (String) -> bool
        def original_socket?(path) = within?(@originals, path)

        #: (String) -> bool
        def allow_socket?(path) = within?(@allowed + NAME_SERVICES, path)

        #: (Addrinfo) -> bool
        def store?(address) = DATA_PORTS.include?(address.ip_port)

        # Whether an IP address is one of this machine's.
        #
        #: (Addrinfo) -> bool
        def local?(address)
          ip = address.ip_address
          return true if address.ipv4_loopback? || HERE.include?(ip)

          Socket.ip_address_list.map(&:ip_address).include?(ip)
        end

        private

        #: (Array[String], Addrinfo) -> bool
        def listed?(entries, address)
          entries.grep_v(%r{\A/}).any? do |entry|
            host, port = AllowList.split(entry)
            (port.nil? || port == address.ip_port) && resolves_to?(host, address.ip_address)
          end
        end

        #: (Array[String], String) -> bool
        def within?(entries, path)
          places = entries.grep(%r{\A/}).select { |entry| File.exist?(entry) }
          places.any? { |place| "#{path}/".b.start_with?("#{File.realpath(place)}/".b) }
        end

        #: (String, String) -> bool
        def resolves_to?(host, ip)
          addresses, since = @known[host] || [[], -Float::INFINITY] #: [Array[String], Float]
          return addresses.include?(ip) if addresses.include?(ip) || Clock.now - since < FRESH

          addresses |= look_up(host)
          @known[host] = [addresses, Clock.now]
          addresses.include?(ip)
        end

        #: (String) -> Array[String]
        def look_up(host)
          found = Addrinfo.getaddrinfo(host, nil, nil, :STREAM).map(&:ip_address)
          found.intersect?(HERE) ? found | HERE : found
        rescue SocketError
          []
        end
      end
    end
  end
end
