# frozen_string_literal: true

require "socket"

module Paceline
  module Sandbox
    module Warden
      # Decides on each connection that a confined process opens, and on each message
      # that it sends to an address.
      class Connections
        REFUSED = Errno::ECONNREFUSED::Errno

        # The first undoes a connection, and the second leads to the kernel.
        HARMLESS_FAMILIES = [Socket::AF_UNSPEC, 16].freeze #: Array[Integer]
        LONGEST_ADDRESS = 128
        MESSAGE_BYTES = 64

        # Looking through all sockets is slow, so a stranger's stays one for so many seconds.
        STRANGER = 0.2

        # @rbs @orders: Orders
        # @rbs @reach: Reach
        # @rbs @owners: Hash[String, [bool, Float]]
        # @rbs @reported: Array[String]

        # A ring of io_uring could connect without a system call, so programs are told
        # that there is none, as they are under Docker.
        #
        #: (Filter) -> void
        def self.watch(filter)
          %i[connect sendmsg sendmmsg].each { |name| filter.ask(name) }
          filter.ask_if_given(:sendto, 4)
          filter.fail(:io_uring_setup, Errno::ENOSYS::Errno)
        end

        #: (Orders, Reach) -> void
        def initialize(orders, reach)
          @orders = orders
          @reach = reach
          @owners = {}
          @reported = []
        end

        # The number of the error that the call is to fail with, if any.
        #
        #: (Call) -> Integer?
        def judge(call)
          given = destinations(call).reject { |pointer, size| pointer.zero? || size < 2 }
          addresses = given.map { |pointer, size| call.read(pointer, [size, LONGEST_ADDRESS].min) }
          REFUSED unless addresses.all? { |bytes| pass?(bytes, call) }
        end

        private

        # Where the call's addresses are, and their sizes.
        #
        #: (Call) -> Array[[Integer, Integer]]
        def destinations(call)
          second = call.arguments.fetch(1)
          case call.name
          when :connect then [[second, call.int(2)]]
          when :sendto then [[call.arguments.fetch(4), call.int(5)]]
          when :sendmsg then [message(call, second)]
          else Array.new(call.int(2).clamp(0, 1024)) { |index| message(call, second + index * MESSAGE_BYTES) }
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

        # A look-up of a name tries its addresses at port 0, only to sort them.
        #
        #: (Addrinfo) -> bool
        def pass_ip?(given)
          return false if given.ip_port.zero?

          address = given.ipv6_v4mapped? ? Addrinfo.tcp(given.ip_address.delete_prefix("::ffff:"), given.ip_port) : given
          place = address.inspect_sockaddr
          return refuse("original", place) if @reach.original?(address)
          return true if @reach.allow?(address) || (@reach.local?(address) && own?(address))

          refuse(@reach.store?(address) ? "store" : "connection", place)
        end

        # A name that starts with a zero is no file's. A missing file needs no refusal.
        #
        #: (String, Call) -> bool
        def pass_unix?(name, call)
          return own_socket?(name.tr("\0", "@")) || refuse("connection", name.tr("\0", "@")) if name.start_with?("\0")

          path = call.locate(name.partition("\0").first)
          return true unless File.exist?(path)

          real = File.realpath(path)
          return refuse("original", real) if @reach.original_socket?(real)

          @reach.allow_socket?(real) || own_socket?(real) || refuse("connection", real)
        end

        #: (Addrinfo) -> bool
        def own?(address)
          places = [address.ip_address, *Reach::HERE].map { |ip| Addrinfo.tcp(ip, address.ip_port).inspect_sockaddr }
          remembered?(places.fetch(0)) { Host::Listeners.of(kin, %w[tcp udp]).intersect?(places) }
        end

        #: (String) -> bool
        def own_socket?(name) = remembered?(name) { Host::Listeners.unix(kin).any? { |own| own == name || File.identical?(own, name) } }

        #: (String) { () -> bool } -> bool
        def remembered?(place)
          own, since = @owners[place] || [false, -Float::INFINITY] #: [bool, Float]
          return own if own || Clock.now - since < STRANGER

          @owners[place] = [yield, Clock.now]
          @owners.fetch(place).first
        end

        # The processes under all the wardens of this confinement.
        #
        #: () -> Array[Integer]
        def kin
          tree = ProcessTree.new(*Dir.glob("*.started", base: @orders.folder).map(&:to_i))
          tree.pids
        ensure
          tree&.close
        end

        #: (String, String) -> false
        def refuse(kind, place)
          @orders.report(kind, place) unless @reported.include?(place)
          @reported |= [place]
          false
        end
      end
    end
  end
end
