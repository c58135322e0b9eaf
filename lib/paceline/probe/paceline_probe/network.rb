# frozen_string_literal: true

module PacelineProbe
  # Refuses the connections that the app opens through Ruby's sockets, and
  # lists them by name. Loopback is no exception: a local Redis holds someone's data.
  # If the system allows, a warden also checks connections that bypass Ruby.
  module Network
    LOOPBACK = /\A(localhost|127\.\d+\.\d+\.\d+|::1|0\.0\.0\.0|)\z/
    DATA_CLIENT = %r{/(redis|redis_client|dalli|mongo)[/.]}
    DATA_PORTS = [3306, 5432, 6379, 11_211, 27_017].freeze #: Array[Integer]

    # The ports of this process, and of the variant's own Redis and Memcached.
    OWN_PORTS = [SETTINGS["port"], *SETTINGS["services"].to_h.values] #: Array[Integer?]

    class << self
      # For a driver that uses Ruby's sockets, once its database is known to be a copy.
      #
      #: () { () -> void } -> void
      def unguarded
        Thread.current[:paceline_unguarded] = true
        yield
      ensure
        Thread.current[:paceline_unguarded] = nil
      end

      # Only a warden can tell whether a local server is one that the variant has started.
      # That costs time, so it is not asked about each message without a connection.
      #
      #: (untyped, untyped, ?bool) -> void
      def check(host, port, stream = true)
        return if Thread.current[:paceline_unguarded]

        host = host.to_s.downcase
        return if allowed?(host, port) || (host.match(LOOPBACK) && OWN_PORTS.include?(port.to_i))

        ask_warden = stream && !host.match(LOOPBACK).nil?
        refuse("#{host}:#{port}", DATA_PORTS.include?(port.to_i), ask_warden)
      end

      #: (untyped) -> void
      def check_path(path)
        return if Thread.current[:paceline_unguarded] || SETTINGS["allow_hosts"].include?(path.to_s)
        return if Files.resolve(File.expand_path(path.to_s)).start_with?("#{Files::BOX}/")

        refuse(path.to_s, false, true)
      end

      #: (untyped) -> void
      def check_address(address)
        address = Addrinfo.new(address) if address.is_a?(String)
        address.ip? ? check(address.ip_address, address.ip_port) : check_path(address.unix_path)
      end

      private

      #: (String, untyped) -> bool
      def allowed?(host, port)
        SETTINGS["allow_hosts"].any? do |entry|
          name, wanted = entry.match(/\A([^:]*):(\d+)\z/)&.captures || [entry, nil]
          next false if wanted && wanted != port.to_s

          both_loopback = name.match(LOOPBACK) && host.match(LOOPBACK)
          name == host || addresses(name).include?(host) || both_loopback
        end
      end

      #: (String) -> Array[String]
      def addresses(name)
        name.start_with?("/") ? [] : Addrinfo.getaddrinfo(name, nil, nil, :STREAM).map(&:ip_address)
      rescue SocketError
        []
      end

      #: (String, bool, bool) -> void
      def refuse(place, data_port, local)
        data = data_port || caller.to_a.any? { |frame| frame.match(DATA_CLIENT) }
        return if !data && (SETTINGS["online"] || (local && SETTINGS["warden"]))

        PacelineProbe.report(data ? "store" : "connection", place)
        raise Errno::ECONNREFUSED, "Paceline refused a connection to #{place} (see allow_hosts)"
      end
    end

    # Remembers the port that a server of the app's own was given.
    module Listener
      #: (*untyped) -> void
      def initialize(*_arguments)
        super
        OWN_PORTS << addr[1] # steep:ignore
      end
    end

    Hooks.on("Socket") do |socket|
      Hooks.patch(TCPServer, Listener)
      Hooks.before(TCPSocket, :initialize) { |arguments| Network.check(arguments[0], arguments[1]) }
      Hooks.before(UNIXSocket, :initialize) { |arguments| Network.check_path(arguments[0]) }
      Hooks.before(socket.singleton_class, :tcp) do |arguments|
        Network.check(arguments[0], arguments[1])
      end
      Hooks.before(socket, :connect, :connect_nonblock) do |arguments|
        Network.check_address(arguments[0])
      end
      Hooks.before(UDPSocket, :connect) do |arguments|
        Network.check(arguments[0], arguments[1], false) unless arguments[1].to_i == 53
      end
      Hooks.before(UDPSocket, :send) do |arguments|
        if arguments.size == 4 && arguments[3].to_i != 53
          Network.check(arguments[2], arguments[3], false)
        end
        Network.check_address(arguments[2]) if arguments.size == 3 && !arguments[0].is_a?(Symbol)
      end
    end
  end
end
