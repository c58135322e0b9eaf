# frozen_string_literal: true

module Paceline
  module Audit
    # A run that audits an app: one diagnostic round, in which the checks see every request.
    module Auditing
      #: (Session) -> void
      def self.run(session)
        plan = session.plan
        silences = Silences.read(plan.keys["audit"])
        Subjects::Workshop.check(plan)
        session.begin_experiment("audit", {"audit" => {"ignore" => silences.rules}})
        session.prepare do
          session.apps.map { |app| Auditor.new(app, plan.scenario, plan.secrets) }.each(&:prepare)
        end
        session.measure(Experiment::FixedRounds.new(1), kind: :diagnostic)
      end
    end
  end
end
