# frozen_string_literal: true

module Paceline
  module Compare
    # Judges a plan's variants against the first, and can then profile them to explain the change.
    # `paceline compare`, `paceline ci` and `Paceline.compare_app` all run this.
    class Variants
      # @rbs @plan: Plan::Experiment
      # @rbs @placement: Fleet::Placement
      # @rbs @explain: (:always | :failed_gate)?
      # @rbs @explain_rounds: Integer?

      #: (Plan::Experiment, ?placement: Fleet::Placement, ?explain: (:always | :failed_gate)?,
      #    ?explain_rounds: Integer?) -> void
      def initialize(plan, placement: Fleet::Placement.new, explain: nil, explain_rounds: nil)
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
        timing.measure(settings: settings)
        explain(session) if @explain
      end

      private

      #: () -> void
      def check
        if @explain && !@placement.here?
          raise InputError, "--explain needs all its rounds on this machine. " \
            "Run it without --shard and --on."
        end
        if @plan.settings.slow_clients.positive? && !@plan.settings.rate
          raise InputError, "--slow-clients goes with --rate here, " \
            "as a turn of --users can end before one slow request does. Add a rate."
        end
        return if @plan.variants.size > 1

        raise InputError, "There is nothing to compare: that makes one variant. " \
          "Give two, as in --vary jit=off,yjit, or measure one with `paceline bench`."
      end

      # The first round's boots can stay up only if all the rounds run on this machine.
      #
      #: () -> Plan::Settings
      def settings = @placement.here? ? @plan.settings.with(old_boots: true) : @plan.settings

      # Of many variants, only those that the report shows in detail are explained.
      #
      #: (Session) -> void
      def explain(session)
        result = session.result
        gate = Ci::GateSection.new(result)
        return if @explain == :failed_gate && gate.checks_with(:exceeded).empty?

        chosen = [0, *Report::Ranking.new(result).leaders.sort]
        subjects = chosen.map { |index| session.subjects.fetch(index) }
        Profile::ExplainRounds.new(session, subjects).run(@explain_rounds)
      end
    end
  end
end
