# frozen_string_literal: true

module Paceline
  module Servers
    # Where a server or a proxy runs for one boot.
    class Site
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
        @port = Sandbox::Port.unused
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
    end
  end
end
