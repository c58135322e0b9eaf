# frozen_string_literal: true

require "socket"

module Paceline
  module Servers
    # Where a server or a proxy runs for one boot.
    class Site
      # The latest ports. The kernel may offer one again until its server has bound it.
      GIVEN = [] #: Array[Integer]
      LOCK = Mutex.new

      # The copy of the app.
      attr_reader :root #: String

      # A private folder for its config, its log and its sockets.
      attr_reader :scratch #: String

      attr_reader :port #: Integer
      attr_reader :log #: String

      #: (String, String, String) -> void
      def initialize(name, root, scratch)
        @root = root
        @scratch = scratch
        @log = path("#{name}.log")
        @port = unused_port
      end

      #: () -> String
      def address = "127.0.0.1:#{port}"

      #: () -> String
      def rackup = File.join(root, "config.ru")

      #: (String) -> String
      def path(name) = File.join(scratch, name)

      # Writes a file into the private folder, and gives its path.
      #
      #: (String, String) -> String
      def write(name, text) = path(name).tap { |file| File.write(file, text) }

      private

      #: () -> Integer
      def unused_port
        LOCK.synchronize do
          found = free_port
          found = free_port while GIVEN.include?(found)
          GIVEN.replace([*GIVEN.last(999), found])
          found
        end
      end

      #: () -> Integer
      def free_port = TCPServer.new("127.0.0.1", 0).then { |free| free.local_address.ip_port.tap { free.close } }
    end
  end
end
