# frozen_string_literal: true

require "shellwords"

module Paceline
  module CLI
    # What commands share: their argument and flags, and a session whose result is printed.
    # A subclass has `self.declare(thor)` and `run`.
    class Command
      # The kinds of run in which --allow-errors is the remedy for failed requests.
      ALLOWING_ERRORS = %w[compare bench audit profile memory noise].freeze #: Array[String]

      # One word or nil, or a list of words for a command that answers `many?`.
      attr_reader :argument #: untyped

      # As Thor has read them.
      attr_reader :flags #: Hash[String, untyped]

      attr_reader :invocation #: Run::Invocation?
      attr_reader :progress #: Experiment::Progress

      #: (untyped, Hash[String, untyped], ?Run::Invocation?) -> void
      def initialize(argument, flags, invocation = nil)
        @argument = argument
        @flags = flags
        @invocation = invocation
        @progress = Experiment::Progress.new($stderr)
      end

      private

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
        Report::Formats.write(flags.fetch("format"), result, $stdout)
        $stdout.flush
        result
      end

      #: (Session, Exception) -> Exception
      def with_advice(session, error)
        command = session.command or return error
        if error.is_a?(SignalException) && ResumeCommand::COMMANDS.include?(command)
          progress.say("To go on: paceline resume #{session.writer.dir.shellescape}")
        end
        return error unless error.is_a?(FailedRequests) && !error.crashed?
        return error unless ALLOWING_ERRORS.include?(command)

        error.exception("#{error.message}\n#{Capacity::LoadTest::ALLOW_ERRORS}")
      end
    end
  end
end
