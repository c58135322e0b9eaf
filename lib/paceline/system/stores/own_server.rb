# frozen_string_literal: true

require "etc"
require "fileutils"

module Paceline
  module Stores
    # A database server of the run's own, set up like the original's. It listens only
    # on a socket in a private folder, and holds nothing but copies.
    class OwnServer
      # It cannot stand in for the original's server. The message completes "as ...".
      class Unfit < Error; end

      START_TIMEOUT = 180.0

      # @rbs @config: Config
      # @rbs @env: Hash[String, String]
      # @rbs @workspace: Sandbox::Workspace
      # @rbs @user: Integer?
      # @rbs @dir: String?
      # @rbs @child: Sandbox::Child?

      # `config` is the original's. PostgreSQL refuses to run as root.
      #
      #: (Config, Hash[String, String], Sandbox::Workspace) -> void
      def initialize(config, env, workspace)
        @config = config
        @env = env.slice("PATH", "LD_LIBRARY_PATH", "TZ").merge("LC_ALL" => "C")
        @workspace = workspace
        @user = Etc.getpwnam("nobody").uid if Process.euid.zero?
      end

      # Raises Unfit, and then leaves nothing running.
      #
      #: () -> void
      def start
        prepare
        boot
        furnish
      rescue Error => error
        stop
        raise if error.is_a?(Unfit)

        raise Unfit, "one could not be set up (#{error.message})"
      end

      # The folder of its data and its socket.
      #
      #: () -> String
      def dir
        @dir ||= @workspace.folder_for(@user || Process.euid).tap { |made| File.chmod(0o750, made) if @user }
      end

      #: () -> Integer?
      def pid = @child&.pid

      #: () -> String?
      def trouble
        child = @child
        "The run's database server #{child.ending}. #{child.log.account}" if child&.status
      end

      #: () -> void
      def stop = @child&.stop(stop_signal)

      # Each engine answers these. `admin` is Paceline's account, and `connection` the app's.
      #
      # @rbs!
      #   def admin: () -> Config
      #   def connection: () -> Hash[String, untyped]
      #   def socket: () -> String
      #   private def prepare: () -> void
      #   private def command: () -> Array[String]
      #   private def stop_signal: () -> String
      #   private def greet: () -> void
      #   private def furnish: () -> void

      private

      #: () -> String
      def data = File.join(dir, "data")

      #: () -> String
      def socket_folder = @workspace.short_path(dir)

      #: (String, String) -> void
      def write(path, text)
        FileUtils.rm_f(path)
        File.open(path, File::WRONLY | File::CREAT | File::EXCL, 0o600) do |file|
          file.write(text)
          file.chown(@user, nil)
        end
      end

      #: (Array[String], ?Hash[String, String]) -> Sandbox::Child
      def spawn(command, env = {})
        log = File.join(@workspace.dir, "#{File.basename(dir)}-#{File.basename(command.fetch(0))}.log")
        @workspace.spawn(command, env: @env.merge(env, {"TMPDIR" => dir}), dir: dir, log: log, user: @user)
      end

      #: (*String) -> void
      def run(*command)
        child = spawn(command)
        raise Error, "#{File.basename(command.fetch(0))}: #{complaint(child)}" unless child.wait
      end

      # What a program prints, or nothing if it does not run.
      #
      #: (*String) -> String
      def output(*command)
        Client.new(@env, "").run(command)
      rescue Error, SystemCallError
        ""
      end

      # The programs of these names, in those folders and then on the PATH.
      #
      #: (Array[String], Array[String]) -> Array[String]
      def installed(names, folders)
        all = folders + @env["PATH"].to_s.split(":") + Sandbox::Executable::SYSTEM
        names.product(all).filter_map { |name, folder| Sandbox::Executable.find(name, [folder]) }.uniq
      end

      #: (Sandbox::Child) -> String
      def complaint(child)
        lines = child.log.recent.lines.map(&:strip).reject(&:empty?)
        (lines.grep(/error|fatal/i).first || lines.last || "it #{child.ending}")[0, 300].to_s
      end

      # More variables for the server itself.
      #
      #: () -> Hash[String, String]
      def variables = {}

      #: () -> void
      def boot
        child = @child = spawn(command, variables)
        deadline = Clock.now + START_TIMEOUT
        until ready?
          raise Error, complaint(child) if child.status || Clock.now > deadline

          sleep 0.02
        end
      end

      #: () -> bool
      def ready?
        return false unless File.socket?(socket)

        greet
        true
      rescue Error
        false
      end

      # `what` is the plural of their kind.
      #
      #: (String, Array[String]) -> void
      def check_missing(what, names)
        raise Unfit, "the #{what} #{Figures.list(names.sort.first(5))} would be missing" if names.any?
      end
    end
  end
end
