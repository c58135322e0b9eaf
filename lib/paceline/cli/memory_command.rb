# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline memory`: one long round, which soaks the app.
    class MemoryCommand < Command
      BUDGET = "5m"
      SETTINGS = %w[users warmup confidence seed timeout allow_errors].freeze #: Array[String]

      #: () -> Symbol
      def self.group = :diagnose

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "memory [APP]", "Soak an app, and say whether it leaks"
        thor.long_desc <<~TEXT, wrap: false
          Loads the app until it can tell whether memory is steady, warming or leaking.
          Names the endpoint and the lines of a leak, and profiles the GC.

            paceline memory
            paceline memory --path /reports --users 8 --budget 20m
        TEXT
        Flags.app(thor)
        thor.option :budget, banner: BUDGET,
          desc: "The longest that it may take; growth is a leak after a fifth of it, or a minute"
        thor.option :requests, banner: "N", desc: "Soak for N requests, and judge only then"
        Flags.settings(thor, SETTINGS)
        Flags.output(thor)
      end

      #: () -> void
      def run
        in_session(read_plan) { |session| Memory::SoakTest.new(session).run }
      end

      private

      # A budget in the config file wins over this command's default.
      #
      #: () -> Plan::Experiment
      def read_plan
        plan = Plan::Experiment.new(argument, flags, single: true)
        return plan if flags["budget"] || plan.keys["budget"]

        Plan::Experiment.new(argument, flags.merge("budget" => BUDGET), single: true)
      end
    end
  end
end
