# frozen_string_literal: true

require "socket"

module Paceline
  module Stores
    # A store that Paceline runs itself, on loopback, for one box. The app's own is never contacted.
    class Service
      TRIES = 3

      attr_reader :port #: Integer

      # @rbs @workspace: Sandbox::Workspace
      # @rbs @box: Sandbox::Box
      # @rbs @env: Hash[String, String]
      # @rbs @child: Sandbox::Child

      #: (Sandbox::Workspace, Sandbox::Box, Hash[String, String]) -> void
      def initialize(workspace, box, env)
        @workspace = workspace
        @box = box
        @env = env.slice("PATH", "LANG")
      end

      # Whether the app has a client for it, and its server is installed. A client
      # may go unused, so a missing server is an error only once the app asks for it.
      #
      #: () -> bool
      def wanted?
        files = %w[Gemfile.lock gems.locked config.ru].map { |name| File.join(@box.root, name) }
        mention = /^    #{clients} \(|^\s*require\W+#{clients}["'\/]/
        files.any? { |path| TextFile.peek(path).scrub.match?(mention) } && !program.nil?
      end

      # Another process may take the port first.
      #
      #: () -> void
      def start
        TRIES.times do
          @port = Sandbox::Port.unused
          log = "#{@box.dir}.#{name}.log"
          @child = @workspace.spawn([program.to_s, *arguments], env: @env, dir: @box.data, log: log)
          return if Startup.wait(@child) { ready? }

          @child.stop
        end
        raise Error.new("#{program} did not start. #{@child.log.account}", code: :database_failed)
      end

      #: () -> Integer
      def pid = @child.pid

      # An app's cache store would hide that the server has crashed.
      #
      #: () -> String?
      def crash = ("Its #{name} server #{@child.ending}. #{@child.log.account}" if @child.status)

      #: () -> void
      def stop = @child.stop("KILL")

      # Subclasses define these.
      #
      # @rbs!
      #   def name: () -> String
      #   def variables: (Hash[String, String]) -> Hash[String, String]
      #   private def programs: () -> Array[String]
      #   private def clients: () -> Regexp
      #   private def arguments: () -> Array[String]
      #   private def ready?: () -> bool

      private

      #: () -> String?
      def program
        folders = @env["PATH"].to_s.split(":")
        programs.filter_map { |file| Sandbox::Executable.find(file, folders) }.first
      end

      # The answer to a command, after which the server closes the connection.
      #
      #: (String) -> String
      def ask(command)
        socket = TCPSocket.new("127.0.0.1", port)
        socket.write("#{command}\r\nquit\r\n")
        socket.wait_readable(Startup::TIMEOUT) ? socket.read : ""
      rescue SystemCallError
        ""
      ensure
        socket&.close
      end
    end
  end
end
