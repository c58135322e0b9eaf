# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline compare`: variants of an app against the first.
    class CompareCommand < Command
      #: () -> Symbol
      def self.group = :everyday

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "compare [APP]", "Judge variants of an app"
        thor.long_desc <<~TEXT, wrap: false
          Boots the app in APP (default: here) under each variant, sends the same
          requests to all, and judges each against the first.

          Knobs: #{Knobs::Knob.names.join(", ")}.

            paceline compare --vary jit=off,yjit --path /issues --path /issues/17
            paceline compare --variant old:dir=../main --variant new:dir=.
            paceline compare --vary ref=main,HEAD --explain
        TEXT
        Flags.variants(thor)
        Flags.experiment(thor)
        Flags.settings(thor, %w[slow_clients])
        GateFlags.declare(thor)
        FleetFlags.declare(thor)
        thor.option :counts, type: :boolean,
          desc: "With --no-counts, skip the queries and responses that are compared first"
        thor.option :explain, type: :boolean,
          desc: "Then profile the variants, and say which parts, methods and queries changed"
        thor.option :explain_rounds, banner: "N",
          desc: "Explain in exactly N rounds, 5 or more (default: 6 to 12)"
      end

      #: () -> void
      def run
        # A node of `history`, `bisect` or `tune --on nomad` may be given a command to measure.
        plan = Plan::AppOrCommand.read(argument, flags, single: false)
        explain_rounds = Flags.count(flags, "explain_rounds", 1..999)
        comparison = Compare::Variants.new(plan, placement: FleetFlags.read(flags),
          explain: (:always if flags["explain"] || explain_rounds), explain_rounds: explain_rounds,
          counts: flags["counts"] != false)
        gate = GateFlags.read(flags, plan, progress)
        result = in_session(plan) { |session| comparison.run(session, gate: gate) }
        gate&.enforce(result)
      end
    end
  end
end
