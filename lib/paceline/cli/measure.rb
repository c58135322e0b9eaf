# frozen_string_literal: true

module Paceline
  module CLI
    # Runs an experiment on an app, stores it and prints its result. What was
    # measured before an interrupt or a failure is printed too.
    class Measure < AppCommand
      # @rbs @writer: Run::Writer?

      #: () -> void
      def run
        policy = stopping_policy
        with_workshop(run_dir: @flags["out"]&.then { |dir| File.expand_path(dir) }) { |workshop| measure(workshop, policy) }
        finish({"status" => "done"})
      rescue FailedRequests => error
        finish({"status" => "failed", "message" => error.message, "failed" => {error.variant => error.count}})
        raise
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

      #: (Subjects::AppWorkshop, Experiment::Runner::_Policy) -> void
      def measure(workshop, policy)
        writer = Run::Writer.new(@flags["out"] || Run::Writer.default_dir, @plan.secrets)
        writer.begin(name, @plan.to_h(workshop.subjects.map(&:name)))
        @writer = writer
        subjects = prepare(workshop, writer)
        writer.amend("notes" => workshop.notes)
        Experiment::Runner.new(subjects, @plan.settings, writer, @progress).run(policy)
      end

      #: (Subjects::AppWorkshop, Run::Writer) -> Array[Experiment::Subject::_Api]
      def prepare(workshop, writer) = workshop.subjects.map { |subject| subject.tap(&:prepare) }

      #: (Hash[String, untyped], ?always: bool) -> void
      def finish(ending, always: true)
        writer = @writer or return
        writer.amend("ending" => ending)
        result = Report::Result.new(Run::Folder.new(writer.dir))
        $stdout.write(Report.const_get(@flags.fetch("format").capitalize).render(result)) if always || result.rounds.positive?
        $stdout.flush
      end
    end
  end
end
