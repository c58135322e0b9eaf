# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline startup`: the time from spawning an app to its first good response.
    class StartupCommand < Command
      #: () -> Symbol
      def self.group = :diagnose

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
        Flags.app(thor, calls: false)
        Flags.settings(thor, Plan::Startup::SETTINGS)
        thor.option :metric, banner: "NAME", desc: "The metric that decides (default startup_s)"
        thor.option :path, repeatable: true, banner: "PATH",
          desc: "The page whose first answer ends a boot (default /)"
        Flags.output(thor)
        GateFlags.declare(thor)
        FleetFlags.declare(thor)
      end

      #: () -> void
      def run
        plan = Plan::Startup.new(argument, flags)
        gate = GateFlags.read(flags, plan, progress)
        placement = FleetFlags.read(flags)
        result = in_session(plan) do |session|
          Compare::Timing.new(session, placement: placement, gate: gate).run("startup")
        end
        gate&.enforce(result)
      end
    end
  end
end
