# frozen_string_literal: true

module Paceline
  module History
    # Runs a search's experiments, and updates the BisectLog in run.json after each one.
    class BisectExperiments
      # @rbs @line: Array[Commit]
      # @rbs @session: Session
      # @rbs @settings: Plan::Settings
      # @rbs @progress: Experiment::Progress
      # @rbs @comparer: Comparer
      # @rbs @log: Run::Record::json

      # The line of commits starts with the good one, and ends with the bad one.
      #
      #: (Session, Array[Commit]) -> void
      def initialize(session, line)
        @session = session
        @line = line
        @settings = session.plan.settings
        @progress = session.progress
        commits = line.map { |commit| [commit.id, commit.title, commit.parents] }
        @log = {"commits" => commits, "trials" => [], "skipped" => []}
      end

      #: (?Fleet::Placement) -> void
      def run(placement = Fleet::Placement.new)
        cluster = placement.cluster(@session)
        @session.begin("bisect", @session.plan.to_h)
        save
        @comparer = Comparer.new(@session, cluster)
        @log["confirmed"] = BisectSearch.new(@line, self).run
        save
      end

      # Compares two places of the line. Returns the verdict, and the outcome after the run's
      # checks. Without a policy it runs until the difference is clear.
      #
      #: (String, Integer, Integer, ?Experiment::Runner::_Policy?) -> [Stats::Verdict, Symbol]
      def compare(kind, before, after, policy = nil)
        base, commit = @line.fetch(before), @line.fetch(after)
        title = "#{kind.capitalize}: #{commit.short} (#{commit.title}) against #{base.short}"
        @progress.say(Figures.printable(title))
        rounds = @settings.rounds unless policy
        result = @comparer.measure(base, commit, rounds: rounds) { policy || usual_policy }
        primary = result.comparisons.primary.fetch(0)
        folder = result.run.dir.delete_prefix("#{@session.writer.dir}/")
        experiment = {"kind" => kind, "before" => before, "after" => after, "run" => folder}
        @log.fetch("trials") << experiment
        save
        [primary.verdict, result.outcome(primary)]
      end

      #: (Integer, Unmeasurable) -> void
      def skip(place, error)
        @progress.say("Skipped: #{error.message}")
        @comparer.discard(error.commit)
        @log.fetch("skipped") << {"place" => place, "message" => error.summary}
        save
      end

      private

      #: () -> Experiment::Runner::_Policy
      def usual_policy
        rounds = @settings.rounds
        return Experiment::FixedRounds.new(rounds) if rounds

        UntilClear.new(Experiment::Budget.new(@settings.budget))
      end

      #: () -> void
      def save = @session.writer.amend("bisect" => @log)
    end
  end
end
