# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline bench`: one variant of an app.
    class BenchCommand < Measure
      ROUNDS = 3

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "bench [APP]", "Measure one variant of an app"
        thor.long_desc <<~TEXT, wrap: false
          Measures the app as it is, or with the knobs of --set, for three rounds.

            paceline bench --users 8 --set workers=2 --path /
        TEXT
        Flags.experiment(thor)
        Fleet::Flags.declare(thor)
      end

      private

      #: () -> String
      def name = "bench"

      #: (Experiment::Budget) -> Experiment::FixedRounds
      def default_policy(budget) = Experiment::FixedRounds.new(ROUNDS, budget)
    end
  end
end
