# frozen_string_literal: true

require "socket"

module Paceline
  module Sandbox
    # Picks ports on loopback.
    module Port
      # The ports given out lately. The kernel may offer a port again until its server binds it.
      GIVEN = [] #: Array[Integer]
      LOCK = Mutex.new

      #: () -> Integer
      def self.unused
        LOCK.synchronize do
          found = free
          found = free while GIVEN.include?(found)
          GIVEN.replace([*GIVEN.last(999), found])
          found
        end
      end

      #: () -> Integer
      def self.free
        server = TCPServer.new("127.0.0.1", 0)
        server.local_address.ip_port
      ensure
        server&.close
      end
      private_class_method :free
    end
  end
end
