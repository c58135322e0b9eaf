# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline bench`: one variant of an app.
    class BenchCommand < Command
      #: () -> Symbol
      def self.group = :measure

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "bench [APP]", "Measure one variant of an app"
        thor.long_desc <<~TEXT, wrap: false
          Measures the app as it is, or with the knobs of --set, for three rounds.

            paceline bench --users 8 --set workers=2 --path /
        TEXT
        Flags.experiment(thor)
        FleetFlags.declare(thor)
      end

      #: () -> void
      def run
        # A node of `tune --on nomad` may be given a command to measure.
        plan = Plan::AppOrCommand.read(argument, flags)
        placement = FleetFlags.read(flags)
        in_session(plan) do |session|
          Compare::Timing.new(session, placement: placement).run("bench")
        end
      end
    end
  end
end
