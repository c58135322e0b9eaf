# frozen_string_literal: true

require "thor"

module Paceline
  module CLI
    # The command line, and the one place where errors are printed.
    class Main < Thor
      # Each is a class in this folder that declares its flags, and runs.
      COMMANDS = %w[compare bench load capacity check init startup].freeze #: Array[String]

      package_name "Paceline"
      check_unknown_options!
      map %w[--version -v] => :version

      class << self
        # Runs a command line, and gives its exit status.
        #
        #: (Array[String]) -> Integer
        def call(arguments)
          Encoding.default_external = Encoding::UTF_8 if Encoding.default_external == Encoding::US_ASCII
          arguments = arguments.map { |argument| argument.dup.force_encoding(Encoding::UTF_8).scrub }
          arguments = ["help", *arguments.first(1).grep_v(/\A-/)] if arguments.intersect?(%w[--help -h])
          Slips.new(arguments, all_commands[arguments.first]&.options.to_h.values).check if COMMANDS.include?(arguments.first)
          start(arguments, debug: true)
          0
        rescue Thor::Error => error
          complain("#{error.message.sub(/\AERROR: /, "")}\nSee `#{["paceline help", *(arguments.first(1) & COMMANDS)].join(" ")}`.", 2)
        rescue Error => error
          complain(error.message, error.exit_status)
        rescue SignalException => signal
          complain("Interrupted.", 128 + signal.signo)
        rescue SystemCallError => error
          complain("#{error.message}.", 3)
        rescue => error
          # Ruby's own status for this is 1, which would read as a failed gate.
          complain("This is a bug in Paceline #{VERSION}; please report it.\n#{error.full_message(highlight: false)}", 3)
        end

        #: () -> String
        def basename = "paceline"

        #: () -> bool
        def exit_on_failure? = true

        private

        #: (String, Integer) -> Integer
        def complain(message, status)
          $stderr.puts("paceline: #{message}") # standard:disable Style/StderrPuts -- `warn` is silent under -W0.
          status
        end
      end

      COMMANDS.each do |name|
        command = CLI.const_get(name.capitalize)
        command.declare(self)
        define_method(name) { |argument = nil| command.new(argument, options.to_h).run } # steep:ignore NoMethod
      end

      desc "version", "Print Paceline's version"
      #: () -> void
      def version = puts("paceline #{VERSION}")

      remove_command "tree" if all_commands.key?("tree")
    end
  end
end
