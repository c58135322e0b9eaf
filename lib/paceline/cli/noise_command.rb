# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline noise`: a subject against itself, to learn what this machine can detect.
    class NoiseCommand < Command
      BUDGET = "3m"
      ROUNDS = 30

      #: () -> Symbol
      def self.group = :setup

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

      #: () -> void
      def run
        given = flags["rounds"] ? flags : {"budget" => BUDGET}.merge(flags)
        twins = given.merge("variant" => %w[itself again])
        in_session(Plan::AppOrCommand.read(argument, twins, single: false)) do |session|
          Compare::Timing.new(session).run("noise") do |budget|
            Experiment::FixedRounds.new(ROUNDS, budget)
          end
        end
      end
    end
  end
end
