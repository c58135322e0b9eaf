# frozen_string_literal: true

module Paceline
  module Servers
    # The folders and the port of a server or a proxy, for one boot.
    class Location
      # The copy of the app.
      attr_reader :root #: String

      # A private folder for its config, its log and its sockets.
      attr_reader :scratch #: String

      attr_reader :port #: Integer
      attr_reader :log #: String

      # @rbs @workspace: Sandbox::Workspace

      #: (String, String, String, Sandbox::Workspace) -> void
      def initialize(name, root, scratch, workspace)
        @workspace = workspace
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

      # A path to the private folder that is short enough for sockets.
      #
      #: () -> String
      def short_scratch = @workspace.short_path(scratch)

      # Writes a file into the private folder, and gives its path.
      #
      #: (String, String) -> String
      def write(name, text)
        File.write(path(name), text)
        path(name)
      end
    end
  end
end
