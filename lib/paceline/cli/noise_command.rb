# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline noise`: a subject against itself, to learn what this machine can detect.
    class NoiseCommand < Measure
      BUDGET = "3m"
      ROUNDS = 30

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "noise [APP]", "Find the smallest change that this machine can detect"
        thor.long_desc <<~TEXT, wrap: false
          Compares the app with itself for three minutes, or for --budget.

            paceline noise --path /posts
            paceline noise -- ruby script.rb
        TEXT
        Flags.command(thor)
        Flags.experiment(thor)
        thor.option :rounds, banner: "N", desc: "Exactly N rounds (default: up to #{ROUNDS})"
        thor.option :budget, banner: BUDGET, desc: "Time for all rounds, unless --rounds is given"
      end

      #: (String?, Hash[String, untyped]) -> void
      def initialize(app, flags)
        super(app, (flags["rounds"] ? flags : {"budget" => BUDGET}.merge(flags)).merge("variant" => %w[itself again]))
      end

      private

      #: () -> String
      def name = "noise"

      #: () -> bool
      def single? = false

      #: (Experiment::Budget) -> Experiment::FixedRounds
      def default_policy(budget) = Experiment::FixedRounds.new(ROUNDS, budget)
    end
  end
end
