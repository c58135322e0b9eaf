# frozen_string_literal: true

module Paceline
  module Compare
    # The timed rounds of a plan: here, as a shard or on a cluster, and with or without a gate.
    class Timing
      # The rounds for a single variant, which has no verdict to wait for.
      ROUNDS = 3

      # @rbs @session: Session
      # @rbs @plan: Plan::Experiment
      # @rbs @placement: Fleet::Placement
      # @rbs @gate: Ci::GateRules?
      # @rbs @cluster: Fleet::Cluster?

      #: (Session, ?placement: Fleet::Placement, ?gate: Ci::GateRules?) -> void
      def initialize(session, placement: Fleet::Placement.new, gate: nil)
        @session = session
        @plan = session.plan
        @placement = placement
        @gate = gate
        @cluster = placement.cluster(session)
      end

      # Prepares and measures.
      #
      #: (String, ?rounds: Integer) ?{ (Experiment::Budget) -> Experiment::Runner::_Policy } -> void
      def run(command, rounds: ROUNDS, &policy)
        prepare(command)
        measure(rounds: rounds, &policy)
      end

      # Begins the run, and prepares its subjects. A block can prepare other subjects instead.
      #
      #: (String) ?{ () -> Array[Experiment::Subject] } -> void
      def prepare(command, &subjects)
        cluster = @cluster
        cluster ? cluster.check : Subjects::Workshop.check(@plan)
        @session.begin_experiment(command)
        store_setup
        # With a cluster, only a gate needs subjects on this machine: it counts queries here.
        return @session.prepare { [] } if cluster && !@gate

        @session.prepare(&subjects)
      end

      # Unless the plan fixes the rounds, one variant gets `rounds`, and several run until they are
      # decided. A block can give another policy for several. The budget starts only now, so that a
      # slow build cannot cost a gate its rounds. With `counts`, an app's queries are counted first.
      #
      #: (?rounds: Integer, ?settings: Plan::Settings, ?counts: bool)
      #    ?{ (Experiment::Budget) -> Experiment::Runner::_Policy } -> void
      def measure(rounds: ROUNDS, settings: @plan.settings, counts: false, &chosen)
        policy = policy(rounds, settings.budget, &chosen)
        count(counts)
        Growth::Survey.new(@session).take(queries: counts && @placement.here?)
        cluster = @cluster
        return cluster.run(@session.writer, policy) if cluster

        without = @placement.without.map { |index| @session.subjects.fetch(index).name }
        settings = for_gate(settings).with(extra: (extra if counts))
        @session.measure(policy, settings: settings, shard: shard, without: without)
      end

      private

      #: () -> Run::Shard
      def shard = @placement.shard || Run::Shard.new(1, 1)

      # A resumed run keeps its limits. To choose them with the data in sight breaks the interval.
      #
      #: () -> void
      def store_setup
        writer = @session.writer
        gate = @gate
        writer.amend("shards" => writer.head.shards.map(&:to_h)) if @placement.shard
        writer.amend("gate" => writer.head.raw("gate") || gate.to_h) if gate
      end

      #: (Integer, Float) ?{ (Experiment::Budget) -> Experiment::Runner::_Policy }
      #    -> Experiment::Runner::_Policy
      def policy(rounds, seconds)
        fixed = @plan.settings.rounds
        return Experiment::FixedRounds.new(shard.share(fixed)) if fixed

        budget = Experiment::Budget.new(seconds)
        return Ci::GatePolicy.new(budget) if @gate
        return Experiment::FixedRounds.new(rounds, budget) if @plan.variants.size == 1

        block_given? ? yield(budget) : Experiment::UntilDecided.new(budget)
      end

      # Twelve short rounds give as narrow an interval as six that are three times as long,
      # and a gate only needs to know on which side of its limit the change is.
      # A bound on a time needs the time itself, and a shared core gives that less exactly.
      #
      #: (Plan::Settings) -> Plan::Settings
      def for_gate(settings)
        bounded = @gate&.limits.to_a.select(&:bound).map { |limit| limit.metric.name }
        settings = settings.with(pairing: "turns") if bounded.any?(Report::Allowances::TIMES)
        (@gate && !settings.rounds) ? settings.with(brief_rounds: true) : settings
      end

      # More requests for the actions that differ. They sharpen only mean times, and only a
      # single user's requests have times of their own.
      #
      #: () -> Load::Extra?
      def extra
        counts = @session.writer.head.counts
        settings = @plan.settings
        return unless counts && @placement.here? && settings.metric == "mean_ms"
        return if settings.concurrent?

        shares = Diff::Shares.new(@plan.scenario, counts)
        chosen = shares.extra
        @session.writer.amend("shares" => shares.by_action(chosen)) if chosen
        chosen
      end

      # Exact counts come before the timed rounds: they are quick, and may settle the gate.
      # A shard counts only for a gate, or else each would repeat the same work.
      #
      #: (bool) -> void
      def count(wanted)
        for_gate = @gate&.limits.to_a.any?(&:counted?)
        needed = for_gate || (wanted && @placement.here?)
        Diff::FirstLook.new(@session, for_gate: for_gate).take if needed && @plan.app?
      end
    end
  end
end
