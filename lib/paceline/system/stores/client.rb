# frozen_string_literal: true

require "open3"

module Paceline
  module Stores
    # Runs a database server's client programs. Each has a process group of its own,
    # so that Ctrl-C spares those that clean up, and each ends when its pipe closes.
    class Client
      # @rbs @env: Hash[String, String]
      # @rbs @package: String

      # The path of the first of these programs that is installed.
      #
      #: (Array[String], Hash[String, String]) -> String?
      def self.find(names, env) = names.filter_map { |name| Sandbox::Executable.find(name, env["PATH"].to_s.split(":")) }.first

      # `package` is the Debian package that has the programs.
      #
      #: (Hash[String, String], String) -> void
      def initialize(env, package)
        @env = env
        @package = package
      end

      #: (*String) -> String
      def program(*names)
        Client.find(names, @env) or raise Error, "Paceline copies the database with `#{names.last}`, which is not on the PATH. " \
          "Install it, as with `apt-get install #{@package}`."
      end

      # The command's output.
      #
      #: (Array[String], ?String) -> String
      def run(command, input = "")
        output = +"".b
        start(command) do |into, from|
          reader = Thread.new { from.read }
          into.write(input)
          into.close
          output = reader.value
        end
        output.force_encoding(Encoding::UTF_8)
      end

      # Feeds one command's output to a command of the other client's, between two texts.
      #
      #: (Array[String], Client, Array[String], ?before: String, ?after: String) -> void
      def pipe(dump, other, restore, before: "", after: "")
        other.start(restore) do |into, from|
          drain = Thread.new { from.read }
          into.write(before)
          start(dump, rescuing: false) { |_, output| IO.copy_stream(output, into) }
          into.write(after)
          into.close
          drain.join
        end
      end

      # Opens a session that lasts until it is closed, and waits for the statement's answer.
      #
      #: (Array[String], String) -> IO
      def hold(command, statement)
        session = IO.popen(@env, command, "r+", err: File::NULL, chdir: "/", pgroup: true, unsetenv_others: true) # steep:ignore
        session.puts(statement)
        session.gets or raise Error, "#{File.basename(command.fetch(0))} could not keep a session open. Check the server's log."
        session
      end

      # A command that has failed closes its input, and then its own complaint says why.
      #
      #: (Array[String], ?rescuing: bool) { (IO, IO) -> void } -> void
      def start(command, rescuing: true)
        into, from, errors, process = Open3.popen3(@env, *command, chdir: "/", pgroup: true, unsetenv_others: true) # steep:ignore
        complaint = Thread.new { errors.read }
        begin
          yield into.binmode, from.binmode
        rescue Errno::EPIPE
          raise unless rescuing
        end
        return if process.value.success?

        said = complaint.value.scrub.lines.map(&:strip).grep_v(/\A\z|unknown variable 'loose-/).last(4).join(" ")
        raise Error, "#{File.basename(command.fetch(0))} says: #{said[0, 600]}"
      ensure
        Sandbox::Watchdog.signal("KILL", [-process.pid]) if process&.alive?
      end
    end
  end
end
