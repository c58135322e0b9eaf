# frozen_string_literal: true

module Paceline
  module CLI
    # Turns any exception that ends a command line into an Error, with a code and a remedy.
    module Failure
      # The command got a signal, such as that of Ctrl-C.
      class Interrupted < Error
        # @rbs @signal: Integer

        #: (Integer) -> void
        def initialize(signal)
          super("Interrupted.", code: :interrupted)
          @signal = signal
        end

        #: () -> Integer
        def exit_status = 128 + @signal
      end

      # Paceline itself went wrong. Ruby's own status for this is 1, which means a failed gate.
      class Bug < Error
        #: (Exception) -> void
        def initialize(error)
          line = error.backtrace_locations&.first
          remedy = "This is a bug in Paceline #{VERSION}; please report it."
          details = error.full_message(highlight: false)
          super(details,
            code: :internal_error, remedy: remedy, file: line&.path, line: line&.lineno)
        end

        #: () -> String
        def to_s = "#{remedy}\n#{problem}"
      end

      class << self
        # `command` is the name of the command that was asked for, if there is such a command.
        #
        #: (Exception, String?) -> Error
        def of(error, command)
          case error
          when Error then error
          when SignalException then Interrupted.new(error.signo)
          when Thor::Error then masked(usage(error, command))
          when SystemCallError then masked(Error.new("#{error.message}.", code: :system_error))
          else masked(Bug.new(error))
          end
        end

        private

        #: (Thor::Error, String?) -> InputError
        def usage(error, command)
          problem = "#{error.message.delete_prefix("ERROR: ")}\n"
          remedy = "See `#{["paceline help", *(command unless command == "help")].join(" ")}`."
          case error
          when Thor::UndefinedCommandError, Thor::AmbiguousCommandError
            InputError.new(problem, code: :unknown_command, remedy: remedy)
          when Thor::UnknownArgumentError
            flag = error.unknown.first.to_s[/[^=]*/]
            InputError.new(problem, code: :unknown_flag, remedy: remedy, flag: flag)
          else
            InputError.new(problem, code: :bad_usage, remedy: remedy)
          end
        end

        # These messages are not Paceline's own, and may quote an argument or a variable.
        #
        #: (Error) -> Error
        def masked(error)
          secrets = Secrets.new
          error.masked { |text| secrets.scrub(text) }
        end
      end
    end
  end
end
