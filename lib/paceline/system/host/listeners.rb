# frozen_string_literal: true

require "socket"

module Paceline
  module Host
    # The addresses that processes listen on, from /proc/net. Without /proc there are none.
    module Listeners
      # The state of a TCP socket that listens, and that of a UDP socket without a peer.
      WAITING = %w[0A 07].freeze #: Array[String]
      IPV4_IN_IPV6 = "#{"\0" * 10}\xFF\xFF".b

      class << self
        #: (Array[Integer], ?Array[String]) -> Array[String]
        def of(pids, protocols = ["tcp"])
          inodes = socket_inodes(pids)
          return [] if inodes.empty?

          tables = Dir.glob("/proc/net/{#{protocols.join(",")}}{,6}")
          tables.flat_map { |table| parse(File.read(table)).slice(*inodes).values }.uniq.sort
        end

        # The names of their Unix sockets. An abstract socket has no file, and starts with `@`.
        #
        #: (Array[Integer]) -> Array[String]
        def unix(pids)
          inodes = socket_inodes(pids)
          rows = File.binread("/proc/net/unix").lines(chomp: true).map { |line| line.split(" ", 8) }
          rows.filter_map { |fields| fields[7] if inodes.include?(fields[6]) }
        end

        # The addresses in a table of /proc/net, by the inodes of their sockets.
        #
        #: (String) -> Hash[String, String]
        def parse(table)
          waiting = table.lines.map(&:split).select { |fields| WAITING.include?(fields[3]) }
          waiting.to_h do |fields|
            host, _, port = fields.fetch(1).partition(":")
            [fields.fetch(9), Addrinfo.tcp(ip(host), port.hex).inspect_sockaddr]
          end
        end

        private

        # The kernel prints an address as 32-bit words in the machine's byte order.
        #
        #: (String) -> String
        def ip(digits)
          words = digits.scan(/\h{8}/).map { |word| word.to_s.hex }
          bytes = words.pack("L*").delete_prefix(IPV4_IN_IPV6)
          return bytes.bytes.join(".") if bytes.size == 4

          bytes.unpack1("H*").to_s.scan(/\h{4}/).join(":")
        end

        #: (Array[Integer]) -> Array[String]
        def socket_inodes(pids) = pids.flat_map { |pid| ProcFs.socket_inodes(pid) }
      end
    end
  end
end
