# frozen_string_literal: true

require "socket"

module Paceline
  module Sandbox
    # The addresses that processes listen on. Only Linux tells.
    class Listeners
      # The states of a TCP socket that listens, and of a UDP socket without a peer.
      WAITING = %w[0A 07].freeze #: Array[String]
      IPV4_IN_IPV6 = "#{"\0" * 10}\xFF\xFF".b

      #: (Array[Integer], ?Array[String]) -> Array[String]
      def self.of(pids, protocols = ["tcp"])
        inodes = sockets(pids)
        tables = inodes.empty? ? [] : Dir.glob("/proc/net/{#{protocols.join(",")}}{,6}") #: Array[String]
        tables.flat_map { |table| parse(File.read(table)).slice(*inodes).values }.uniq.sort
      end

      # The names of their Unix sockets. One that is no file's starts with `@`.
      #
      #: (Array[Integer]) -> Array[String]
      def self.unix(pids)
        inodes = sockets(pids)
        rows = File.binread("/proc/net/unix").lines(chomp: true).map { |line| line.split(" ", 8) }
        rows.filter_map { |fields| fields[7] if inodes.include?(fields[6]) }
      end

      # The addresses in a table of /proc/net, by the inodes of their sockets.
      #
      #: (String) -> Hash[String, String]
      def self.parse(table)
        table.lines.map(&:split).select { |fields| WAITING.include?(fields[3]) }.to_h do |fields|
          host, _, port = fields.fetch(1).partition(":")
          [fields.fetch(9), Addrinfo.tcp(ip(host), port.hex).inspect_sockaddr]
        end
      end

      # The kernel prints an address as 32-bit words in the machine's byte order.
      #
      #: (String) -> String
      def self.ip(digits)
        bytes = digits.scan(/\h{8}/).map { |word| word.to_s.hex }.pack("L*").delete_prefix(IPV4_IN_IPV6)
        (bytes.size == 4) ? bytes.bytes.join(".") : bytes.unpack1("H*").to_s.scan(/\h{4}/).join(":")
      end

      #: (Array[Integer]) -> Array[String]
      def self.sockets(pids)
        pids.flat_map { |pid| Dir.glob("/proc/#{pid}/fd/*") }.filter_map do |path|
          File.readlink(path)[/\Asocket:\[(\d+)\]/, 1]
        rescue SystemCallError
          nil
        end
      end
      private_class_method :ip, :sockets
    end
  end
end
