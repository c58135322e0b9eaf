# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline audit`: one diagnostic round, in which the probe's checks see every request.
    class AuditCommand < Command
      #: () -> Symbol
      def self.group = :diagnose

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "audit [APP]", "Find Rails pitfalls, and what each costs"
        thor.long_desc <<~TEXT, wrap: false
          Walks every action of the scenario, and lists N+1 queries, missing indexes and
          other pitfalls, each with its line, its cost and its remedy.

            paceline audit
            paceline audit --path /posts --format json
        TEXT
        Flags.app(thor)
        Flags.settings(thor, %w[round_time warmup seed timeout allow_errors])
        Flags.output(thor)
      end

      #: () -> void
      def run
        fixed = {"users" => "1", "rounds" => "1"}
        plan = Plan::Experiment.new(argument, flags.merge(fixed), single: true)
        in_session(plan) { |session| Audit::Auditing.run(session) }
      end
    end
  end
end
