# frozen_string_literal: true

require "fileutils"
require "pathname"
require "rbconfig"
require "securerandom"
require "tmpdir"

module Paceline
  module Sandbox
    # The temporary folder and the processes of one experiment. A watchdog process
    # ends them all and removes the folder when Paceline ends, however it ends.
    class Workspace
      # A socket's path holds about 100 bytes, and some programs need half of them.
      SHORT_PATH = 50

      attr_reader :dir #: String

      # @rbs @token: String
      # @rbs @closers: Array[^() -> void]
      # @rbs @pipe: IO
      # @rbs @watchdog: Integer
      # @rbs @links: String?

      #: [T] () { (Workspace) -> T } -> T
      def self.open
        workspace = new
        Disk.watch { yield workspace }
      ensure
        workspace&.close
      end

      # The folder for what Paceline keeps between runs. As the XDG specification says, an empty or
      # relative variable counts as unset.
      #
      #: () -> String
      def self.cache
        home = ENV["XDG_CACHE_HOME"].to_s
        File.join(home.start_with?("/") ? home : File.join(Dir.home, ".cache"), "paceline")
      end

      #: () -> void
      def initialize
        @dir = File.realpath(Dir.mktmpdir("paceline-"))
        @closers = []
        @token = SecureRandom.hex(8)
        reader, @pipe = IO.pipe
        @watchdog = Kernel.spawn(RbConfig.ruby, "--disable-gems", "-r#{__dir__}/watchdog.rb",
          "-e", "Paceline::Sandbox::Watchdog.new(*ARGV).watch($stdin)", dir, @token,
          in: reader, out: File::NULL, err: File::NULL,
          chdir: "/", pgroup: true, unsetenv_others: true)
        reader.close
      end

      # Starts a process in a group of its own, with its output going to the log. `pipes` replace
      # the file descriptors with those numbers. Root can run it as another `user`.
      #
      #: (Array[String], env: Hash[String, String], dir: String, log: String,
      #    ?pipes: Hash[Integer, IO], ?user: Integer?) -> Child
      def spawn(command, env:, dir:, log:, pipes: {}, user: nil)
        program = command.fetch(0)
        mark = new_mark
        options = {chdir: dir, pgroup: true, unsetenv_others: true, uid: user, gid: user}.compact
        options = options.merge(redirections(log, pipes))
        marked = env.merge(Watchdog::MARK => mark)
        pid = Process.spawn(marked, [program, program], *command.drop(1), options)
        adopt(pid, mark, log)
      rescue SystemCallError => error
        raise Error.new("Cannot start #{program}: #{error.message}.", code: :missing_program)
      end

      # Runs the block in a fork, which skips the exit handlers. An exception goes to the log.
      #
      #: (log: String) { () -> void } -> Child
      def fork(log:)
        mark = new_mark
        pid = Kernel.fork do
          @pipe.close
          Process.setpgid(0, 0)
          ENV[Watchdog::MARK] = mark
          yield
          [$stdout, $stderr].each(&:flush)
          exit!(0)
        rescue Exception => error # standard:disable Lint/RescueException
          # No exception may unwind into the parent's code.
          File.write(log, error.full_message(highlight: false))
        ensure
          exit!(1)
        end
        adopt(pid, mark, log)
      end

      # A private folder for a process of another user, who cannot enter the workspace. It is
      # removed with the workspace.
      #
      #: (Integer) -> String
      def folder_for(user)
        open = Pathname(Dir.tmpdir).realpath.ascend.all? { |path| path.stat.mode.anybits?(0o001) }
        folder = temporary_folder((open || user == Process.euid) ? Dir.tmpdir : "/tmp")
        File.chown(user, nil, folder)
        folder
      end

      # A path to the folder that is short enough to hold a socket.
      #
      #: (String) -> String
      def short_path(folder)
        return folder if folder.bytesize <= SHORT_PATH

        links = @links ||= temporary_folder("/tmp")
        File.chmod(0o711, links)
        link = File.join(links, Seed.derive(folder).to_s(36)[0, 8].to_s)
        File.symlink(folder, link) unless File.symlink?(link)
        link
      end

      # The workspace, and the folder of its short paths.
      #
      #: () -> Array[String]
      def folders = [dir, @links].compact

      # True for those folders, and all that is in them.
      #
      #: (String) -> bool
      def holds?(path) = "#{path}/".b.start_with?(*folders.map { "#{_1}/".b })

      # Runs the block at the end, before the processes are stopped. The last block runs first.
      #
      #: () { () -> void } -> void
      def at_close(&block)
        @closers.unshift(block)
      end

      #: () -> void
      def close
        @closers.each(&:call)
      ensure
        @pipe.close
        Process.wait(@watchdog)
      end

      private

      #: (String, Hash[Integer, IO]) -> Hash[Integer | Array[Integer], String | Array[String] | IO]
      def redirections(log, pipes)
        logged = [1, 2] - pipes.keys
        files = {0 => File::NULL}.merge(pipes)
        logged.empty? ? files : files.merge({logged => [log, "a"]})
      end

      #: (String) -> String
      def temporary_folder(parent)
        folder = File.realpath(Dir.mktmpdir("paceline-", parent))
        @pipe.puts(folder.dump)
        folder
      end

      #: () -> String
      def new_mark = "#{@token}-#{SecureRandom.hex(4)}"

      #: (Integer, String, String) -> Child
      def adopt(pid, mark, log)
        @pipe.puts("+#{pid}")
        Child.new(pid, mark, log) { @pipe.puts("-#{pid}") }
      end
    end
  end
end
