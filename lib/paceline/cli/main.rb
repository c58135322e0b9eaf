# frozen_string_literal: true

require "shellwords"
require "thor"

module Paceline
  module CLI
    # The command line, and the one place where errors are printed.
    class Main < Thor
      # Each is a class in this folder that declares its flags, and runs.
      COMMANDS = Dir.glob("*_command.rb", base: __dir__).map do |file|
        file.delete_suffix("_command.rb")
      end.freeze #: Array[String]

      HELP = %w[--help -h].freeze #: Array[String]
      VERSION_FLAGS = %w[--version -v].freeze #: Array[String]

      # Every exception except the one that `exit` raises.
      FAILURES = [
        StandardError, SignalException, ScriptError, SystemStackError, NoMemoryError
      ].freeze #: Array[singleton(Exception)]

      # @rbs @output: Output

      check_unknown_options!
      map VERSION_FLAGS => :version

      # Thor's own commands. HelpCommand takes the place of its `help`.
      all_commands.keys.compact.each { |name| remove_command(name) }

      class << self
        # Runs a command line, and gives its exit status.
        #
        #: (Array[String]) -> Integer
        def call(arguments)
          if Encoding.default_external == Encoding::US_ASCII
            Encoding.default_external = Encoding::UTF_8
          end
          words = arguments.map { |argument| Utf8.scrub(argument) }
          output = Output.new(words)
          begin
            naming_disk do
              start(for_thor(words, output), debug: true, output: output)
              output.finish
            end
            0
          rescue *FAILURES => error
            complain(Failure.of(error, (words.first(1) & COMMANDS).first), output)
          end
        end

        #: (String) -> untyped
        def command(name) = CLI.const_get("#{name.capitalize}Command", false)

        # Thor's record of each command that the help lists, by name.
        #
        #: () -> Hash[String, Thor::Command]
        def listed
          COMMANDS.each { |name| declare(name) }
          all_commands.values.reject(&:hidden?).to_h { |command| [command.name, command] }
        end

        # Thor's record of the command with this name, or the only one whose name starts so.
        #
        #: (String) -> Thor::Command
        def find(name)
          declare_for(name)
          all_commands[normalize_command_name(name)] || handle_no_command_error(name)
        end

        #: (String, untyped, Hash[String, untyped], Output?) -> void
        def perform(name, argument, flags, output)
          invocation = Run::Invocation.new(name, argument, flags, Dir.pwd)
          command(name).new(argument, flags, invocation, output).run
        end

        #: () -> String
        def basename = "paceline"

        #: () -> bool
        def exit_on_failure? = true

        private

        #: () { () -> void } -> void
        def naming_disk
          yield
        rescue Errno::ENOSPC, Errno::EDQUOT => error
          Disk.check(error) unless error.message.end_with?("<STDOUT>")
          raise
        end

        # Loads only the command that is asked for, and returns the arguments for Thor.
        # The words after `--` become its --command, if it takes one.
        #
        #: (Array[String], Output) -> Array[String]
        def for_thor(arguments, output)
          own = arguments.take_while { |argument| argument != "--" }
          name = own.first.to_s
          if own.intersect?(HELP)
            declare("help")
            format = output.json? ? "json" : "text"
            return ["help", *own.first(1).grep_v(/\A-/), "--format=#{format}"]
          end

          declare_for(name)
          UsageCheck.command_first(own) unless VERSION_FLAGS.include?(name)
          return arguments unless COMMANDS.include?(name)

          options = all_commands.fetch(name).options
          UsageCheck.new(own, options.values).check
          words = arguments.drop(own.size + 1)
          return arguments unless words.any? && options.keys.map(&:to_s).include?("command")

          [*own, "--command=#{(words.size == 1) ? words.fetch(0) : Shellwords.join(words)}"]
        end

        # Any other word may be the start of a name, or a typo, so Thor needs all the commands.
        #
        #: (String) -> void
        def declare_for(name)
          (COMMANDS.include?(name) ? [name] : COMMANDS).each { |wanted| declare(wanted) }
        end

        # A command that answers `many?` gets its arguments as a list. Any other gets just one.
        #
        #: (String) -> void
        def declare(name)
          return if all_commands.key?(name)

          command = Main.command(name)
          command.add_to(self)
          if command.respond_to?(:many?)
            define_method(name) do |*arguments|
              # @type self: Main
              Main.perform(name, arguments, options.to_h, @output)
            end
          else
            define_method(name) do |argument = nil|
              # @type self: Main
              Main.perform(name, argument, options.to_h, @output)
            end
          end
        end

        #: (Error, Output) -> Integer
        def complain(error, output)
          $stderr.write("paceline: #{Figures.printable_lines(error.message)}\n")
          output.finish_with(error)
          error.exit_status
        end
      end

      #: (Array[String], untyped, Hash[Symbol, untyped]) -> void
      def initialize(arguments, options, config)
        super
        @output = config.fetch(:output)
      end
    end
  end
end
