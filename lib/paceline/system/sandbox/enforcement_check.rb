# frozen_string_literal: true

require "fileutils"
require "rbconfig"
require "socket"

module Paceline
  module Sandbox
    # Finds how this system can confine processes, by trying each way. A way works if a confined
    # process can neither change a test file nor connect to a test listener.
    class EnforcementCheck
      ATTEMPTS = <<~RUBY
        require "socket"
        allowed, forbidden, *ports = ARGV
        File.write(allowed, "written")
        File.write(forbidden, "changed") rescue nil
        ports.each { |port| TCPSocket.new("127.0.0.1", port).close rescue nil }
      RUBY

      # @rbs @workspace: Workspace
      # @rbs @channel: Channel
      # @rbs @log: Log

      #: (Workspace) -> void
      def initialize(workspace)
        @workspace = workspace
        @channel = Channel.new(File.join(workspace.dir, "check"))
        @log = Log.new(File.join(@channel.folder, "log"))
      end

      #: () -> Enforcement
      def best
        found = Enforcement.candidates.find { |enforcement| holds?(enforcement) }
        return found if found

        raise Error.new("This system cannot keep the app from writing to your files, " \
          "so Paceline did not start it.\n#{cause}\n", code: :no_confinement,
          remedy: "To go on with only the guard inside Ruby, give --unconfined, " \
            "or put `unconfined: true` into paceline.yml.")
      end

      private

      #: (Enforcement) -> bool
      def holds?(enforcement)
        allowed = File.join(@channel.folder, "allowed")
        forbidden = File.join(@workspace.dir, "forbidden")
        FileUtils.rm_f(allowed)
        File.write(forbidden, "")
        reached = with_listeners { |ports| attempt(enforcement, [allowed, forbidden], ports) }
        writes_confined = File.exist?(allowed) && File.empty?(forbidden)
        writes_confined && (reached == [true, false] || !enforcement.connections?)
      end

      # Whether each of two listeners was reached.
      #
      #: () { (Array[Integer]) -> void } -> Array[bool]
      def with_listeners
        listeners = Array.new(2) { TCPServer.new("127.0.0.1", 0) }
        yield listeners.map { |listener| listener.local_address.ip_port }
        listeners.map { |listener| listener.wait_readable(0) ? true : false }
      ensure
        listeners&.each(&:close)
      end

      #: (Enforcement, Array[String], Array[Integer]) -> void
      def attempt(enforcement, files, ports)
        entries = ["127.0.0.1:#{ports.first}"]
        allow_list = Warden::AllowList.new(entries, originals: [], open: false)
        confinement = Confinement.new(
          @workspace, enforcement, @channel, writable: [@channel.folder], allow_list: allow_list
        )
        command = [RbConfig.ruby, "--disable-gems", "-e", ATTEMPTS, *files, *ports.map(&:to_s)]
        @log.mark
        confinement.spawn(command, env: ENV.slice("LD_LIBRARY_PATH"), dir: "/", log: @log.path).wait
      rescue Error => error
        File.write(@log.path, error.message, mode: "a")
      end

      #: () -> String
      def cause
        said = @log.recent.lines.last&.strip || "a write that went through."
        "That needs Linux 5.13 or later with Landlock, or the right to make namespaces, " \
          "or macOS's sandbox-exec. The last try ended with: #{said}"
      end
    end
  end
end
