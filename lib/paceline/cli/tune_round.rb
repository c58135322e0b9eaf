# frozen_string_literal: true

module Paceline
  module CLI
    # What a node runs for one round of `tune --on nomad`.
    class TuneRound < Command
      #: () -> void
      def run
        plan = Plan::AppOrCommand.read(argument, flags, single: false)
        placement = FleetFlags.read(flags)
        ceiling_mb = flags.fetch("ceiling_mb").to_f
        in_session(plan) { |session| Tune::NodeRound.run(session, placement, ceiling_mb) }
      end
    end
  end
end
