# frozen_string_literal: true

module Paceline
  module Machine
    # Measures this host with the tests of a plan.
    module Benchmark
      ROUNDS = 10

      #: (Session, BenchmarkPlan) -> void
      def self.run(session, plan)
        subject = Subject.new(plan, session.workspace)
        session.begin("machine", plan.to_h)
        subject.prepare
        rounds = plan.settings.rounds
        budget = Experiment::Budget.new(plan.settings.budget) unless rounds
        session.measure(Experiment::FixedRounds.new(rounds || ROUNDS, budget), subjects: [subject])
      end
    end
  end
end
