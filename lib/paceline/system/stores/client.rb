# frozen_string_literal: true

require "open3"

module Paceline
  module Stores
    # Runs SQL and dumps through a database's client programs, as one account on one server.
    # Subclasses build the commands.
    #
    # Each program has its own process group, so Ctrl-C does not end those that clean up.
    # A program ends when its pipe closes.
    class Client
      # @rbs @config: Config
      # @rbs @env: Hash[String, String]

      #: (Config, Hash[String, String]) -> void
      def initialize(config, env)
        @config = config
        @env = env
      end

      # The lines that the statements print.
      #
      #: (String, ?String?) -> Array[String]
      def run(sql, database = nil) = capture(sql_command(database), sql).lines(chomp: true)

      #: (String, *String) -> String
      def dump(database, *flags) = capture(dump_command(database, flags), "")

      # Writes a dump to a stream. It reads one snapshot, so others may go on writing.
      #
      #: (IO, String, *String) -> void
      def dump_to(stream, database, *flags)
        start(dump_command(database, flags)) { |_, output| copy_dump(output, stream) }
      end

      # Runs the SQL that the block writes to a stream.
      #
      #: (String) { (IO) -> void } -> void
      def restore(database, &block)
        feed(sql_command(database), &block)
      end

      # Opens a session that lasts until it is closed, and waits for the statement's answer.
      #
      #: (String) -> IO
      def open_session(statement)
        command = sql_command(nil)
        options = {err: File::NULL, chdir: "/", pgroup: true, unsetenv_others: true}
        session = IO.popen(@env, command, "r+", **options)
        session.puts(statement)
        return session if session.gets

        raise Error.new("#{name_of(command)} could not keep a session open.",
          code: :database_failed, remedy: "Check the server's log.")
      end

      # Subclasses define these. `package` is the Debian package that has the programs.
      #
      # @rbs!
      #   private def sql_command: (String?) -> Array[String]
      #   private def dump_command: (String, Array[String]) -> Array[String]
      #   private def package: () -> String

      private

      #: (IO, IO) -> void
      def copy_dump(dump, target) = IO.copy_stream(dump, target)

      # The folders in which the programs may be.
      #
      #: () -> Array[String]
      def folders = @env["PATH"].to_s.split(":")

      # The path of the first of these programs that is installed.
      #
      #: (*String) -> String
      def program(*names)
        path = names.filter_map { |name| Sandbox::Executable.find(name, folders) }.first
        return path if path

        raise Error.new("Paceline copies the database with `#{names.last}`, " \
          "which is not on the PATH.", code: :missing_program,
          remedy: "Install it, as with `apt-get install #{package}`.")
      end

      #: (Array[String], String) -> String
      def capture(command, sql)
        output = feed(command) { |input| input.write(sql) }
        Utf8.from(output)
      end

      # The block writes the command's input. Returns the command's output.
      #
      #: (Array[String]) { (IO) -> void } -> String
      def feed(command)
        printed = "".b
        start(command) do |input, output|
          reader = Thread.new { output.read }
          yield input
          input.close
          printed = reader.value
        rescue Errno::EPIPE
          nil # The command has failed, and its own message says why.
        end
        printed
      end

      #: (Array[String]) { (IO, IO) -> void } -> void
      def start(command)
        options = {chdir: "/", pgroup: true, unsetenv_others: true}
        input, output, errors, process = Open3.popen3(@env, *command, **options)
        error_reader = Thread.new { errors.read }
        yield input.binmode, output.binmode
        return if process.value.success?

        raise Error.new("#{name_of(command)} says: #{last_lines(error_reader.value)}",
          code: :database_failed)
      ensure
        Sandbox::Watchdog.signal("KILL", [-process.pid]) if process&.alive?
      end

      #: (Array[String]) -> String
      def name_of(command) = File.basename(command.fetch(0))

      #: (String) -> String
      def last_lines(errors)
        lines = errors.scrub.lines.map(&:strip).grep_v(/\A\z|unknown variable 'loose-/)
        lines.last(4).join(" ")[0, 600].to_s
      end
    end
  end
end
