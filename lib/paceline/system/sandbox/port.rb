# frozen_string_literal: true

require "socket"

module Paceline
  module Sandbox
    # Picks ports on loopback.
    module Port
      # The latest ones. The kernel may offer one again until its server has bound it.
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
      def self.free = TCPServer.new("127.0.0.1", 0).then { |server| server.local_address.ip_port.tap { server.close } }
      private_class_method :free
    end
  end
end
