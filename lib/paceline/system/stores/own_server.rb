# frozen_string_literal: true

require "etc"
require "fileutils"
require "open3"

module Paceline
  module Stores
    # A database server of the run's own, set up like the original's. It listens only
    # on a socket in a private folder, and holds nothing but copies.
    class OwnServer
      # No such server can replace the original's. The message completes "as ...".
      class Unavailable < Error
        private

        #: () -> Symbol
        def default_code = :database_failed
      end

      # Paceline's own account on the server.
      ADMIN = "paceline_admin"

      # @rbs @config: Config
      # @rbs @env: Hash[String, String]
      # @rbs @workspace: Sandbox::Workspace
      # @rbs @original: Client
      # @rbs @user: Integer?
      # @rbs @dir: String?
      # @rbs @child: Sandbox::Child?

      # `config` and `original` are those of the user's server. PostgreSQL refuses to run as root.
      #
      #: (Config, Hash[String, String], Sandbox::Workspace, Client) -> void
      def initialize(config, env, workspace, original)
        @config = config
        @original = original
        @env = env.slice("PATH", "LD_LIBRARY_PATH", "TZ").merge("LC_ALL" => "C")
        @workspace = workspace
        @user = Etc.getpwnam("nobody").uid if Process.euid.zero?
      end

      # If it raises Unavailable, nothing is left running.
      #
      #: () -> void
      def start
        prepare
        boot
        configure
      rescue Error => error
        stop
        raise if error.is_a?(Unavailable)

        raise Unavailable, "one could not be set up (#{error.message})"
      end

      # The folder of its data and its socket.
      #
      #: () -> String
      def dir = @dir ||= make_dir

      #: () -> Integer?
      def pid = @child&.pid

      #: () -> String?
      def failure
        child = @child
        "The run's database server #{child.ending}. #{child.log.account}" if child&.status
      end

      #: () -> void
      def stop = @child&.stop(stop_signal)

      # Subclasses define these. `client` has Paceline's account, and `connection` the app's.
      # `prepare` runs before the server starts, and `configure` after.
      #
      # @rbs!
      #   def client: () -> Client
      #   def connection: () -> Hash[String, String]
      #   def socket: () -> String
      #   private def prepare: () -> void
      #   private def command: () -> Array[String]
      #   private def stop_signal: () -> String
      #   private def configure: () -> void

      private

      #: () -> String
      def make_dir
        folder = @workspace.folder_for(@user || Process.euid)
        File.chmod(0o750, folder) if @user
        folder
      end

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
        name = "#{File.basename(dir)}-#{File.basename(command.fetch(0))}.log"
        env = @env.merge(env, {"TMPDIR" => dir})
        log = File.join(@workspace.dir, name)
        @workspace.spawn(command, env: env, dir: dir, log: log, user: @user)
      end

      #: (*String) -> void
      def run(*command)
        child = spawn(command)
        unless child.wait
          raise Error.new("#{File.basename(command.fetch(0))}: #{error_line(child)}",
            code: :database_failed)
        end
      end

      # What a program prints, or nothing if it does not run.
      #
      #: (*String) -> String
      def output(*command)
        printed, _, status = Open3.capture3(@env, *command)
        status.success? ? printed : ""
      rescue SystemCallError
        ""
      end

      # The programs of these names, in those folders and then on the PATH.
      #
      #: (Array[String], Array[String]) -> Array[String]
      def installed(names, folders)
        all = folders + @env["PATH"].to_s.split(":") + Sandbox::Executable::SYSTEM
        places = names.product(all)
        places.filter_map { |name, folder| Sandbox::Executable.find(name, [folder]) }.uniq
      end

      # The folders that these programs really are in, behind their symlinks.
      #
      #: (Array[String]) -> Array[String]
      def folders_of(names) = installed(names, []).map { |path| File.dirname(File.realpath(path)) }

      #: (Sandbox::Child) -> String
      def error_line(child)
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
        started = Startup.wait(child) { ready? }
        raise Error.new(error_line(child), code: :database_failed) unless started
      end

      #: () -> bool
      def ready?
        return false unless File.socket?(socket)

        client.run("SELECT 1;")
        true
      rescue Error
        false
      end

      # `kind` is a plural, such as "extensions".
      #
      #: (String, Array[String]) -> void
      def check_missing(kind, names)
        return if names.empty?

        raise Unavailable, "the #{kind} #{Figures.list(names.sort.first(5))} would be missing"
      end
    end
  end
end
