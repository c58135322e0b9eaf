# frozen_string_literal: true

module Paceline
  module History
    # Runs a search's experiments, and keeps its account in run.json after each.
    class BisectExperiments
      # @rbs @line: Array[Commit]
      # @rbs @session: Session
      # @rbs @settings: Plan::Settings
      # @rbs @progress: Experiment::Progress
      # @rbs @lab: Lab
      # @rbs @account: Hash[String, untyped]

      # The line of commits starts with the good one, and ends with the bad one.
      #
      #: (Session, Array[Commit]) -> void
      def initialize(session, line)
        @session = session
        @line = line
        @settings = session.plan.settings
        @progress = session.progress
        commits = line.map { |commit| [commit.id, commit.title, commit.parents] }
        @account = {"commits" => commits, "trials" => [], "skipped" => []}
      end

      #: (?Fleet::Placement) -> void
      def run(placement = Fleet::Placement.new)
        cluster = placement.cluster(@session)
        @session.begin("bisect", @session.plan.to_h)
        save
        @lab = Lab.new(@session, cluster)
        @account["confirmed"] = BisectSearch.new(@line, self).run
        save
      end

      # One place of the line against another: the verdict, and the outcome that is believed.
      # Without a policy it runs until the difference is clear.
      #
      #: (String, Integer, Integer, ?Experiment::Runner::_Policy?) -> [Stats::Verdict, Symbol]
      def compare(kind, before, after, policy = nil)
        base, commit = @line.fetch(before), @line.fetch(after)
        title = "#{kind.capitalize}: #{commit.short} (#{commit.title}) against #{base.short}"
        @progress.say(Figures.printable(title))
        rounds = @settings.rounds unless policy
        result = @lab.measure(base, commit, rounds: rounds) { policy || usual_policy }
        primary = result.comparisons.primary.fetch(0)
        folder = result.run.dir.delete_prefix("#{@session.writer.dir}/")
        trial = {"kind" => kind, "before" => before, "after" => after, "run" => folder}
        @account.fetch("trials") << trial
        save
        [primary.verdict, result.outcome(primary)]
      end

      #: (Integer, Unmeasurable) -> void
      def skip(place, error)
        @progress.say("Skipped: #{error.message}")
        @lab.discard(error.commit)
        reason = error.reason.lines.first.to_s.chomp
        @account.fetch("skipped") << {"place" => place, "message" => reason}
        save
      end

      private

      #: () -> Experiment::Runner::_Policy
      def usual_policy
        rounds = @settings.rounds
        return Experiment::FixedRounds.new(rounds) if rounds

        UntilShown.new(Experiment::Budget.new(@settings.budget))
      end

      #: () -> void
      def save = @session.writer.amend("bisect" => @account)
    end
  end
end
