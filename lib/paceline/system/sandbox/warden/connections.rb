# frozen_string_literal: true

require "socket"

module Paceline
  module Sandbox
    module Warden
      # Decides on each connection that a confined process opens, and on each message
      # that it sends to an address.
      class Connections
        REFUSED = Errno::ECONNREFUSED::Errno

        # AF_UNSPEC disconnects a socket, and AF_NETLINK (16) talks to the kernel.
        HARMLESS_FAMILIES = [Socket::AF_UNSPEC, 16].freeze #: Array[Integer]
        LONGEST_ADDRESS = 128
        MESSAGE_BYTES = 64

        # Searching all sockets is slow. So an address that is not ours is not searched for again
        # for this many seconds.
        RECHECK_AFTER = 0.2

        # @rbs @settings: Settings
        # @rbs @allow_list: AllowList
        # @rbs @owners: Hash[String, [bool, Float]]
        # @rbs @reported: Array[String]

        # With io_uring a program could connect without a system call. So programs are told that
        # there is no io_uring, as under Docker.
        #
        #: (Filter) -> void
        def self.watch(filter)
          %i[connect sendmsg sendmmsg].each { |name| filter.ask(name) }
          filter.ask_if_given(:sendto, 4)
          filter.fail(:io_uring_setup, Errno::ENOSYS::Errno)
        end

        #: (Settings, AllowList) -> void
        def initialize(settings, allow_list)
          @settings = settings
          @allow_list = allow_list
          @owners = {}
          @reported = []
        end

        # The errno to fail the call with, or nil to allow it.
        #
        #: (Call) -> Integer?
        def judge(call)
          given = destinations(call).reject { |pointer, size| pointer.zero? || size < 2 }
          addresses = given.map { |pointer, size| call.read(pointer, [size, LONGEST_ADDRESS].min) }
          REFUSED unless addresses.all? { |bytes| pass?(bytes, call) }
        end

        private

        # The pointer and the size of each address in the call.
        #
        #: (Call) -> Array[[Integer, Integer]]
        def destinations(call)
          second = call.arguments.fetch(1)
          case call.name
          when :connect then [[second, call.int(2)]]
          when :sendto then [[call.arguments.fetch(4), call.int(5)]]
          when :sendmsg then [message(call, second)]
          else
            count = call.int(2).clamp(0, 1024)
            Array.new(count) { |index| message(call, second + index * MESSAGE_BYTES) }
          end
        end

        #: (Call, Integer) -> [Integer, Integer]
        def message(call, at)
          pointer, size = call.read(at, 12).unpack("qL")
          [pointer.to_s.to_i, size.to_s.to_i]
        end

        #: (String, Call) -> bool
        def pass?(bytes, call)
          case (family = bytes.unpack1("S").to_s.to_i)
          when Socket::AF_INET, Socket::AF_INET6 then pass_ip?(Addrinfo.new(bytes))
          when Socket::AF_UNIX then pass_unix?(bytes.byteslice(2..).to_s, call)
          else HARMLESS_FAMILIES.include?(family)
          end
        end

        # A DNS look-up connects to port 0 of each address, only to sort them. That is refused
        # without a report.
        #
        #: (Addrinfo) -> bool
        def pass_ip?(given)
          return false if given.ip_port.zero?

          address = given.ipv6_v4mapped? ? ipv4(given) : given
          place = address.inspect_sockaddr
          return refuse("original", place) if @allow_list.original?(address)
          return allow(place) if @allow_list.allow?(address)
          return true if @allow_list.local?(address) && own?(address)

          refuse(@allow_list.store?(address) ? "store" : "connection", place)
        end

        #: (Addrinfo) -> Addrinfo
        def ipv4(mapped) = Addrinfo.tcp(mapped.ip_address.delete_prefix("::ffff:"), mapped.ip_port)

        # A name that starts with a zero byte is an abstract socket. A call with a missing file
        # fails by itself.
        #
        #: (String, Call) -> bool
        def pass_unix?(name, call)
          if name.start_with?("\0")
            abstract = name.tr("\0", "@")
            return own_socket?(abstract) || refuse("connection", abstract)
          end

          path = call.locate(name.partition("\0").first)
          return true unless File.exist?(path)

          real = File.realpath(path)
          return refuse("original", real) if @allow_list.original_socket?(real)
          return allow(real) if @allow_list.allow_socket?(real)

          own_socket?(real) || refuse("connection", real)
        end

        #: (Addrinfo) -> bool
        def own?(address)
          ips = [address.ip_address, *AllowList::HERE]
          places = ips.map { |ip| Addrinfo.tcp(ip, address.ip_port).inspect_sockaddr }
          remembered?(places.fetch(0)) do
            Host::Listeners.of(confined_pids, %w[tcp udp]).intersect?(places)
          end
        end

        #: (String) -> bool
        def own_socket?(name)
          remembered?(name) do
            Host::Listeners.unix(confined_pids).any? { _1 == name || File.identical?(_1, name) }
          end
        end

        #: (String) { () -> bool } -> bool
        def remembered?(place)
          own, since = @owners[place] || [false, -Float::INFINITY] #: [bool, Float]
          return own if own || Clock.now - since < RECHECK_AFTER

          @owners[place] = [yield, Clock.now]
          @owners.fetch(place).first
        end

        # The processes under all the wardens of this confinement.
        #
        #: () -> Array[Integer]
        def confined_pids
          tree = ProcessTree.new(*Dir.glob("*.started", base: @settings.folder).map(&:to_i))
          tree.pids
        ensure
          tree&.close
        end

        # The cache needs to know that a step has used a server.
        #
        #: (String) -> true
        def allow(place)
          report("reached", place)
          true
        end

        #: (String, String) -> false
        def refuse(kind, place)
          report(kind, place)
          false
        end

        #: (String, String) -> void
        def report(kind, place)
          event = "#{kind} #{place}"
          @settings.report(kind, place) unless @reported.include?(event)
          @reported |= [event]
        end
      end
    end
  end
end
