# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline ab`: commands or workers against the first.
    class AbCommand < Command
      # For a single command.
      ROUNDS = 10

      #: () -> bool
      def self.many? = true

      #: () -> Symbol
      def self.group = :measure

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "ab 'CMD A' 'CMD B' [...]", "Judge commands"
        thor.long_desc <<~TEXT, wrap: false
          Runs the commands by turns, and judges each against the first.
          Knobs: #{Knobs::Knob.names_for_commands.join(", ")}.

            paceline ab 'ruby old.rb' 'ruby new.rb' --same-output
            paceline ab 'ruby game.rb' --vary jit=off,yjit --extract 'fps: ([\\d.]+)' --higher-is-better
        TEXT
        Flags.variants(thor)
        Flags.set(thor)
        thor.option :config, banner: "FILE", desc: "A config file to take variants and budgets from"
        thor.option :name, repeatable: true, banner: "NAME",
          desc: "A name for each command, in their order"
        thor.option :build, banner: "CMD", desc: "Run once in each checkout, before measuring"
        thor.option :setup, banner: "CMD", desc: "The same as --build, under hyperfine's name"
        thor.option :prepare, repeatable: true, banner: "CMD",
          desc: "Run before each run, untimed; once, or once for each command"
        thor.option :warmup, banner: "N",
          desc: "Untimed runs at the start (default 1); for workers, batches in each round"
        thor.option :shell, banner: "none|SHELL",
          desc: "The shell (default: none, or sh if a command needs one)"
        thor.option :timeout, banner: "10m",
          desc: "A run that takes longer has failed (for a worker's batch: 30s)"
        Flags.extract(thor)
        thor.option :same_output, type: :boolean, desc: "Fail unless every run prints the same"
        thor.option :worker, type: :boolean,
          desc: "The commands are long-lived workers that speak ABProf's protocol"
        thor.option :iterations, banner: "N",
          desc: "Iterations in a worker's batch (default: automatic)"
        Flags.settings(thor, %w[rounds budget round_time margin confidence seed metric])
        GateFlags.declare(thor)
        FleetFlags.declare(thor)
        Flags.output(thor)
      end

      #: () -> void
      def run
        if argument.empty?
          raise InputError.new("Name what to measure, as in: " \
            "paceline ab 'ruby old.rb' 'ruby new.rb'.", code: :bad_usage)
        end

        plan = Plan::Commands.new(argument, flags)
        gate = GateFlags.read(flags, plan, progress)
        placement = FleetFlags.read(flags)
        result = in_session(plan) do |session|
          Compare::Timing.new(session, placement: placement, gate: gate).run("ab", rounds: ROUNDS)
        end
        gate&.enforce(result)
      end
    end
  end
end
