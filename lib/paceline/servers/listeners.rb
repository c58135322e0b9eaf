# frozen_string_literal: true

require "socket"

module Paceline
  module Servers
    # The TCP addresses that processes listen on. Only Linux tells.
    class Listeners
      LISTENING = "0A"
      IPV4_IN_IPV6 = "#{"\0" * 10}\xFF\xFF".b

      #: (Array[Integer]) -> Array[String]
      def self.of(pids)
        links = pids.flat_map { |pid| Dir.glob("/proc/#{pid}/fd/*") }.filter_map do |path|
          File.readlink(path)[/\Asocket:\[(\d+)\]/, 1]
        rescue SystemCallError
          nil
        end
        tables = links.empty? ? [] : Dir.glob("/proc/net/tcp{,6}") #: Array[String]
        tables.flat_map { |table| parse(File.read(table)).slice(*links).values }.uniq.sort
      end

      # The addresses in a table of /proc/net, by the inodes of their sockets.
      #
      #: (String) -> Hash[String, String]
      def self.parse(table)
        table.lines.map(&:split).select { |fields| fields[3] == LISTENING }.to_h do |fields|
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
      private_class_method :ip
    end
  end
end
