# frozen_string_literal: true

require "socket"

module Paceline
  module Stores
    # A store that Paceline runs itself, on loopback, for one box. The app's own is never contacted.
    class Service
      START_TIMEOUT = 120.0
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
        files.any? { |path| File.file?(path) && File.read(path).scrub.match?(mention) } && !program.nil?
      end

      # Another process may take the port first.
      #
      #: () -> void
      def start
        TRIES.times do
          @port = Sandbox::Port.unused
          @child = @workspace.spawn([program.to_s, *arguments], env: @env, dir: @box.data, log: "#{@box.dir}.#{name}.log")
          return if await
        end
        raise Error, "#{program} did not start. #{@child.log.account}"
      end

      #: () -> Integer
      def pid = @child.pid

      # A cache would hide that its server has gone.
      #
      #: () -> String?
      def crash = ("Its #{name} server #{@child.ending}. #{@child.log.account}" if @child.status)

      #: () -> void
      def stop = @child.stop("KILL")

      # Each kind answers these.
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
      def program = Client.find(programs, @env)

      #: () -> bool
      def await
        deadline = Clock.now + START_TIMEOUT
        until @child.status || Clock.now > deadline
          return true if ready?

          sleep 0.005
        end
        @child.stop
        false
      end

      # The answer to a command, after which the server closes the connection.
      #
      #: (String) -> String
      def ask(command)
        socket = TCPSocket.new("127.0.0.1", port)
        socket.write("#{command}\r\nquit\r\n")
        socket.wait_readable(START_TIMEOUT) ? socket.read : ""
      rescue SystemCallError
        ""
      ensure
        socket&.close
      end
    end
  end
end
