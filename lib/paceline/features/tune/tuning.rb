# frozen_string_literal: true

module Paceline
  module Tune
    # A run that searches for better settings, and confirms the winner on fresh rounds.
    class Tuning
      # @rbs @plan: Plan::Experiment
      # @rbs @goal: Goal
      # @rbs @began: Float

      # Raises if the search showed that no setting keeps the goal's limits.
      #
      #: (Report::Result) -> void
      def self.check(result)
        return unless result.is_a?(Result) && result.advice.outcome == :unmet

        raise Unmet.new("#{result.sentences.join(" ")}\n", remedy: result.advice.remedy)
      end

      # The plan's budget counts from `began`.
      #
      #: (Plan::Experiment, Goal, ?began: Float) -> void
      def initialize(plan, goal, began: Clock.now)
        @plan = plan
        @goal = goal
        @began = began
      end

      #: (Session, ?Fleet::Placement) -> void
      def run(session, placement = Fleet::Placement.new)
        cluster = placement.cluster(session)
        cluster&.check
        # Whatever the goal, an app's candidates are also weighed by their memory.
        Host::ProcFs.check_metric("memory_mb") if @plan.app? && !cluster
        workshop = session.workshop
        present = Candidate.new.variant(@plan.variants.fetch(0))
        session.begin("tune", @plan.to_h([present]))
        schedule = Schedule.new(@plan.settings, @began)
        store = SearchStore.new(session, @goal)
        Search.new(Experiments.new(workshop, store, schedule, cluster)).run
      end
    end
  end
end
