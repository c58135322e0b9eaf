# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline startup`: the time from spawning an app to its first good response.
    class StartupCommand < Measure
      include Gating

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "startup [APP]", "Measure how an app starts"
        thor.long_desc <<~TEXT, wrap: false
          Boots each variant cold and warm in every round, and times it from the spawn
          to its first good response.

            paceline startup
            paceline startup --vary bootsnap=off,on --path /up
            paceline startup --vary ref=main,. --fail-if-slower 10%
        TEXT
        Flags.variants(thor)
        Flags.app(thor)
        Flags.settings(thor, Plan::Startup::SETTINGS)
        thor.option :metric, banner: "NAME", desc: "The metric that decides (default startup_s)"
        thor.option :path, repeatable: true, banner: "PATH", desc: "The page whose first answer ends a boot (default /)"
        Flags.output(thor)
        Gating.declare(thor)
        Fleet::Flags.declare(thor)
      end

      private

      #: () -> String
      def name = "startup"

      #: (String?) -> Plan::Experiment
      def read_plan(app) = Plan::Startup.new(app, @flags)

      #: (Experiment::Budget) -> Experiment::Runner::_Policy
      def default_policy(budget)
        (@plan.variants.size > 1) ? Experiment::UntilDecided.new(budget) : Experiment::FixedRounds.new(BenchCommand::ROUNDS, budget)
      end

      #: (Subjects::AppWorkshop, Run::Writer) -> Array[Experiment::Subject::_Api]
      def prepare(workshop, writer)
        boots = workshop.subjects.map { |app| Subjects::Boot.new(app, @plan.scenario.actions.fetch(0)).tap(&:prepare) }
        profiles = boots.to_h do |boot|
          @progress.step("Profiling a boot of #{boot.name}")
          [boot.name, boot.profile]
        end
        writer.amend("boot_profiles" => profiles.compact)
        boots
      end
    end
  end
end
