# frozen_string_literal: true

require "shellwords"
require "thor"

module Paceline
  module CLI
    # The command line, and the one place where errors are printed.
    class Main < Thor
      # Each is a class in this folder that declares its flags, and runs.
      COMMANDS = %w[
        compare bench check init demo startup load capacity ab judge noise suite report runs
        resume import tune memory watch profile audit ci history bisect doctor machine completion
        schema round
      ].freeze #: Array[String]

      package_name "Paceline"
      check_unknown_options!
      map %w[--version -v] => :version

      class << self
        # Runs a command line, and gives its exit status.
        #
        #: (Array[String]) -> Integer
        def call(arguments)
          if Encoding.default_external == Encoding::US_ASCII
            Encoding.default_external = Encoding::UTF_8
          end
          words = arguments.map { |argument| Utf8.scrub(argument) }
          naming_disk { start(for_thor(words), debug: true) }
          0
        rescue Thor::Error => error
          help = ["paceline help", *(arguments.first(1) & COMMANDS)].join(" ")
          complain("#{error.message.delete_prefix("ERROR: ")}\nSee `#{help}`.", 2)
        rescue Error => error
          complain(error.message, error.exit_status)
        rescue SignalException => signal
          complain("Interrupted.", 128 + signal.signo)
        rescue SystemCallError => error
          complain("#{error.message}.", 3)
        rescue StandardError, SystemStackError => error
          # Ruby's own status for this is 1, which would read as a failed gate.
          details = error.full_message(highlight: false)
          complain("This is a bug in Paceline #{VERSION}; please report it.\n#{details}", 3)
        end

        #: (String) -> untyped
        def command(name) = CLI.const_get("#{name.capitalize}Command", false)

        # Thor's record of each command that the help lists, by name.
        #
        #: () -> Hash[String, untyped]
        def listed
          COMMANDS.each { |name| declare(name) }
          all_commands.values.reject(&:hidden?).to_h { |command| [command.name, command] }
        end

        #: (String, untyped, Hash[String, untyped]) -> void
        def perform(name, argument, flags)
          invocation = Run::Invocation.new(name, argument, flags, Dir.pwd)
          command(name).new(argument, flags, invocation).run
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
        #: (Array[String]) -> Array[String]
        def for_thor(arguments)
          own = arguments.take_while { |argument| argument != "--" }
          name = own.first.to_s
          (COMMANDS.include?(name) ? [name] : COMMANDS).each { |wanted| declare(wanted) }
          return ["help", *own.first(1).grep_v(/\A-/)] if own.intersect?(%w[--help -h])
          return arguments unless COMMANDS.include?(name)

          options = all_commands.fetch(name).options
          UsageCheck.new(own, options.values).check
          words = arguments.drop(own.size + 1)
          return arguments unless words.any? && options.keys.map(&:to_s).include?("command")

          [*own, "--command=#{(words.size == 1) ? words.fetch(0) : Shellwords.join(words)}"]
        end

        # A command that answers `many?` gets its arguments as a list. Any other gets just one.
        #
        #: (String) -> void
        def declare(name)
          return if all_commands.key?(name)

          command = Main.command(name)
          command.declare(self)
          if command.respond_to?(:many?)
            define_method(name) do |*arguments|
              # @type self: Main
              Main.perform(name, arguments, options.to_h)
            end
          else
            define_method(name) do |argument = nil|
              # @type self: Main
              Main.perform(name, argument, options.to_h)
            end
          end
        end

        #: (String, Integer) -> Integer
        def complain(message, status)
          $stderr.write("paceline: #{message.chomp}\n")
          status
        end
      end

      desc "version", "Print Paceline's version"
      #: () -> void
      def version = puts("paceline #{VERSION}")

      remove_command "tree" if all_commands.key?("tree")
    end
  end
end
