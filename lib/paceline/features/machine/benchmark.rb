# frozen_string_literal: true

module Paceline
  module Machine
    # Measures this host with the tests of an agenda.
    module Benchmark
      ROUNDS = 10

      #: (Session, Agenda) -> void
      def self.run(session, agenda)
        subject = Subject.new(agenda, session.workspace)
        session.begin("machine", agenda.to_h)
        subject.prepare
        rounds = agenda.settings.rounds
        budget = Experiment::Budget.new(agenda.settings.budget) unless rounds
        session.measure(Experiment::FixedRounds.new(rounds || ROUNDS, budget), subjects: [subject])
      end
    end
  end
end
