# frozen_string_literal: true

module Paceline
  module Ci
    # A CI job around a comparison. It publishes an outcome however the job ends.
    class Job
      ADVICE = {
        "base" => "The base fails the head's scenario, so nothing can be compared. " \
          "If the head adds that page or command, " \
          "merge it first and add it to the scenario afterwards.",
        "head" => "The head fails, so nothing can be compared."
      }.freeze #: Hash[String?, String]

      NO_DATA = "A fresh checkout has no data, which is the likely cause. " \
        "Run `bin/rails db:prepare` before Paceline, or add `setup: bin/rails db:seed` " \
        "to paceline.yml. db/seeds.rb has to make what the scenario reads."

      # @rbs @publisher: Publisher
      # @rbs @progress: Experiment::Progress
      # @rbs @outcome: JobOutcome?
      # @rbs @no_data: bool?

      #: (Publisher, Experiment::Progress) -> void
      def initialize(publisher, progress)
        @publisher = publisher
        @progress = progress
      end

      # Runs the block. An error that leaves no run is published too. Otherwise the reports of an
      # earlier job would still show a pass.
      #
      #: () { () -> void } -> void
      def run
        yield
      rescue Error => error
        outcome = @outcome
        raise outcome.error ? masked(advised(error)) : error if outcome

        failures = @publisher.notify(nil, error.message)
        failures += @publisher.write_reports(@publisher.outcome(nil, error.message), nil)
        print_failures(failures)
        raise masked(error)
      end

      # Measures, and publishes the result. The block prints the result and returns it.
      #
      #: (Session, Compare::Variants, GateRules) { () -> Report::Result } -> void
      def measure(session, comparison, gate, &show)
        @publisher.conceal(session.secrets)
        begin
          session.run { comparison.run(session, command: "ci", gate: gate) }
        ensure
          result = publish(session, &show) if session.ending
        end
        gate.enforce(result) if result
      end

      private

      #: (Error) -> Error
      def masked(error) = error.masked { |text| @publisher.scrub(text) }

      #: (Error) -> Error
      def advised(error)
        advice = ADVICE[error.variant]
        return error unless advice

        error.with("#{error.message}\n", remedy: @no_data ? NO_DATA : advice)
      end

      # With development data, only a database that production adds is empty.
      #
      #: (Session) -> bool
      def no_data?(session)
        codes = session.writer.head.notes.map(&:first)
        codes.include?("empty_database") && !codes.include?("development_data")
      end

      # Notifications go first, so that one that fails is among the warnings of every output.
      #
      #: (Session) { () -> Report::Result } -> Report::Result
      def publish(session)
        error = session.error
        @no_data = no_data?(session)
        message = advised(error).message if error
        interrupted = session.ending&.status == "interrupted"
        failures = interrupted ? [] : @publisher.notify(session.result, message) #: Array[String]
        session.writer.note(failures.map { |text| ["not_notified", text] })
        result = yield
        outcome = @outcome = @publisher.outcome(result, message)
        print_failures(failures + @publisher.write_reports(outcome, session.writer.dir))
        result
      end

      #: (Array[String]) -> void
      def print_failures(failures) = failures.each { |text| @progress.say("paceline: #{text}") }
    end
  end
end
