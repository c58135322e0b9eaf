# frozen_string_literal: true

module Paceline
  module CLI
    # Runs an experiment on an app, stores it and prints its result. What was
    # measured before an interrupt or a failure is printed too.
    class Measure < AppCommand
      ALLOW_ERRORS = "--allow-errors PCT lets a share pass."

      # The account of a server that crashed, which no allowance lets pass.
      CRASH = /^(The last lines of its log:|It logged nothing\.)/

      # @rbs @writer: Run::Writer?
      # @rbs @result: Report::Result?

      #: () -> void
      def run
        conduct
        finish({"status" => "done"})
      rescue FailedRequests => error
        finish({"status" => "failed", "message" => error.message, "failed" => {error.variant => error.count}})
        raise unless %w[compare bench].include?(name) && !error.message.match?(CRASH)

        raise error.exception("#{error.message}\n#{ALLOW_ERRORS}")
      rescue Error => error
        finish({"status" => "failed", "message" => error.message}, always: false)
        raise
      rescue SignalException
        finish({"status" => "interrupted"})
        raise
      end

      private

      #: () -> String
      def name = raise(NotImplementedError)

      # The policy where --rounds is not given.
      #
      #: (Experiment::Budget) -> Experiment::Runner::_Policy
      def default_policy(budget) = raise(NotImplementedError)

      #: () -> Experiment::Runner::_Policy
      def stopping_policy
        rounds = @plan.settings.rounds
        rounds ? Experiment::FixedRounds.new(rounds) : default_policy(Experiment::Budget.new(@plan.settings.budget))
      end

      #: () -> void
      def conduct
        policy = stopping_policy
        with_subjects { |subjects, writer| run_rounds(subjects, writer, policy) }
      end

      #: (Array[Experiment::Subject::_Api], Run::Writer, Experiment::Runner::_Policy) -> void
      def run_rounds(subjects, writer, policy) = Experiment::Runner.new(subjects, @plan.settings, writer, @progress).run(policy)

      # The block is given the subjects, prepared, and the run to write.
      #
      #: () { (Array[Experiment::Subject::_Api], Run::Writer) -> void } -> void
      def with_subjects
        with_workshop(run_dir: @flags["out"]&.then { |dir| File.expand_path(dir) }) do |workshop|
          writer = begin_run(workshop.subjects.map(&:variant))
          subjects = prepare(workshop, writer)
          writer.amend("notes" => workshop.notes)
          yield subjects, writer
        end
      end

      #: (untyped, Run::Writer) -> Array[Experiment::Subject::_Api]
      def prepare(workshop, writer) = workshop.subjects.map { |subject| subject.tap(&:prepare) }

      #: (Array[Plan::Variant]) -> Run::Writer
      def begin_run(measured)
        writer = Run::Writer.new(@flags["out"] || Run::Writer.default_dir, @plan.secrets)
        writer.begin(name, stored_plan(measured))
        @writer = writer
      end

      #: (Array[Plan::Variant]) -> Hash[String, untyped]
      def stored_plan(measured) = @plan.to_h(measured)

      #: (Hash[String, untyped], ?always: bool) -> void
      def finish(ending, always: true)
        writer = @writer or return
        writer.amend("ending" => ending)
        result = @result = Report::Result.of(Run::Folder.new(writer.dir))
        $stdout.write(Report.const_get(@flags.fetch("format").capitalize).render(result)) if always || result.rounds.positive?
        $stdout.flush
      end
    end
  end
end
