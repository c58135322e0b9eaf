# frozen_string_literal: true

module Paceline
  module Compare
    # Judges a plan's variants against the first, and can then profile them to explain the change.
    # `paceline compare`, `paceline ci` and `Paceline.compare_app` all run this.
    class Variants
      # With --explain, the counts and the timed rounds get this much of the budget.
      TIMED_SHARE = 0.6

      # @rbs @plan: Plan::Experiment
      # @rbs @placement: Fleet::Placement
      # @rbs @explain: (:always | :failed_gate)?
      # @rbs @explain_rounds: Integer?
      # @rbs @counts: bool

      # With `counts`, a comparison of an app begins by counting its queries.
      #
      #: (Plan::Experiment, ?placement: Fleet::Placement, ?explain: (:always | :failed_gate)?,
      #    ?explain_rounds: Integer?, ?counts: bool) -> void
      def initialize(plan, placement: Fleet::Placement.new, explain: nil, explain_rounds: nil,
        counts: true)
        @counts = counts
        @plan = plan
        @placement = placement
        @explain = explain
        @explain_rounds = explain_rounds
        check
      end

      #: (Session, ?command: String, ?gate: Ci::GateRules?) -> void
      def run(session, command: "compare", gate: nil)
        timing = Timing.new(session, placement: @placement, gate: gate)
        timing.prepare(command)
        began = Clock.now
        timing.measure(settings: settings, counts: @counts)
        explain(session, seconds_left(began)) if @explain
      end

      private

      #: () -> void
      def check
        rounds = @explain_rounds
        Profile::ExplainRounds.check(rounds) if rounds
        if @explain && !@placement.here?
          raise InputError.new("--explain needs all its rounds on this machine.", code: :bad_usage,
            flag: "--explain", remedy: "Run it without --shard and --on.")
        end
        if @plan.settings.slow_clients.positive? && !@plan.settings.rate
          raise InputError.new("--slow-clients goes with --rate here, " \
            "as a turn of --users can end before one slow request does.", code: :bad_usage,
            flag: "--slow-clients", remedy: "Add a rate.")
        end
        return if @plan.variants.size > 1

        raise InputError.new("There is nothing to compare: that makes one variant.",
          code: :bad_usage,
          remedy: "Give two, as in --vary jit=off,yjit, or measure one with `paceline bench`.")
      end

      # The first round's boots can stay up only if all the rounds run on this machine.
      #
      #: () -> Plan::Settings
      def settings
        usual = @plan.settings.with(old_boots: @placement.here?)
        return usual if @explain != :always || usual.rounds

        usual.with(budget: usual.budget * TIMED_SHARE)
      end

      # A fixed number of timed rounds does not use the budget.
      #
      #: (Float) -> Float
      def seconds_left(began)
        budget = @plan.settings.budget
        @plan.settings.rounds ? budget : budget - (Clock.now - began)
      end

      # Of many variants, only those that the report shows in detail are explained.
      #
      #: (Session, Float) -> void
      def explain(session, seconds)
        result = session.result
        gate = Ci::GateSection.new(result)
        return if @explain == :failed_gate && gate.checks_with(:exceeded).empty?

        chosen = [0, *Report::Ranking.new(result).leaders.sort]
        subjects = chosen.map { |index| session.subjects.fetch(index) }
        Profile::ExplainRounds.new(session, subjects, seconds).run(@explain_rounds)
      end
    end
  end
end
