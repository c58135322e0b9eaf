# frozen_string_literal: true

require "shellwords"

module Paceline
  module CLI
    # What commands share: their argument and flags, and a session whose result is printed.
    # A subclass has `self.group`, `self.declare(thor)` and `run`. With `json?`, it gives its
    # result to `print_json` or `print_result`, and writes nothing to standard output itself.
    class Command
      # The kinds of run in which --allow-errors is the remedy for failed requests.
      ALLOWING_ERRORS = %w[compare bench audit profile memory noise].freeze #: Array[String]

      # One word or nil, or a list of words for a command that answers `many?`.
      attr_reader :argument #: untyped

      # As Thor has read them.
      attr_reader :flags #: Hash[String, untyped]

      attr_reader :invocation #: Run::Invocation?
      attr_reader :progress #: Experiment::Progress

      # Pass it on to a command that this one runs.
      attr_reader :output #: Output?

      # Where `paceline help` lists the command: a key of CommandList::GROUPS.
      #
      #: () -> Symbol
      def self.group = :other

      # Describes the command and its flags to Thor.
      #
      #: (singleton(Thor)) -> void
      def self.declare(thor) = raise(NotImplementedError)

      # Every command takes `--format json`. One that has more formats declares the flag itself,
      # and prints a report, so it takes --verbose too.
      #
      #: (singleton(Thor)) -> void
      def self.add_to(thor)
        declare(thor)
        if thor.method_options.key?(:format)
          thor.option :verbose, type: :boolean, desc: "Print every table, not only the summary"
        else
          thor.option :format, enum: %w[text json], default: "text",
            desc: "How the result is printed"
        end
      end

      #: (untyped, Hash[String, untyped], ?Run::Invocation?, ?Output?) -> void
      def initialize(argument, flags, invocation = nil, output = nil)
        @argument = argument
        @flags = flags
        @invocation = invocation
        @output = output
        @progress = Experiment::Progress.new($stderr)
      end

      private

      #: () -> bool
      def json? = flags["format"] == "json"

      # On the command line, it is printed when the command has ended, along with any failure.
      #
      #: (Output::document) -> void
      def print_json(document)
        waiting = output
        waiting ? waiting.document = document : Output.print(document)
      end

      #: (Report::Result) -> void
      def print_report(result)
        return print_json(result.to_h) if json?

        format = flags["format"] || "text"
        Report::Formats.write(format, result, $stdout, verbose: !!flags["verbose"])
        $stdout.flush
      end

      # Runs the block in a session, and prints the result however the run ends.
      # A run that fails before it has a round is printed only with `always_print`.
      #
      #: (?Plan::Experiment?, ?always_print: bool) { (Session) -> void } -> Report::Result
      def in_session(plan = nil, always_print: false, &work)
        session = new_session(plan)
        begin
          session.run(&work)
        rescue Error, SignalException => error
          print_result(session, always: always_print) if session.ending
          raise with_advice(session, error)
        end
        print_result(session)
      end

      #: (Plan::Experiment?) -> Session
      def new_session(plan)
        Session.new(plan, out: flags["out"], progress: progress, invocation: invocation,
          resume: !!flags["resume"])
      end

      # Leaves report.html in the run folder, and prints the result. A cluster's node does neither.
      #
      #: (Session, ?always: bool) -> Report::Result
      def print_result(session, always: false)
        result = session.result
        failed = session.error && !session.error.is_a?(FailedRequests)
        return result if flags["node"] || (failed && result.rounds.zero? && !always)

        Report::Formats.leave_page(result)
        print_report(result)
        result
      end

      #: (Session, Exception) -> Exception
      def with_advice(session, error)
        command = session.command or return error
        if error.is_a?(SignalException) && Run::Invocation::RESUMABLE.include?(command)
          progress.say("To go on: paceline resume #{session.writer.dir.shellescape}")
        end
        return error unless error.is_a?(FailedRequests) && !error.crashed?
        return error unless ALLOWING_ERRORS.include?(command)

        error.with("#{error.message}\n", remedy: Capacity::LoadTest::ALLOW_ERRORS)
      end
    end
  end
end
