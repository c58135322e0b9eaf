# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline suite`: a set of benchmarks under each variant.
    class SuiteCommand < Command
      #: () -> Symbol
      def self.group = :measure

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "suite [FOLDER]", "Compare Rubies, JITs and allocators on a set of benchmarks"
        thor.long_desc <<~TEXT, wrap: false
          Runs the bundled benchmarks, or the Ruby files in FOLDER, under each variant,
          and judges each of them and their geometric mean.

            paceline suite --vary jit=off,yjit
            paceline suite bench/ --vary ruby=3.3,3.4 --only parse,render
        TEXT
        Flags.variants(thor)
        Flags.set(thor)
        Flags.unconfined(thor)
        thor.option :config, banner: "FILE", desc: "A config file to take variants from"
        thor.option :only, banner: "A,B", desc: "Run only these benchmarks"
        thor.option :except, banner: "A,B", desc: "Leave these benchmarks out"
        Flags.settings(thor, %w[rounds budget round_time warmup margin confidence seed timeout])
        FleetFlags.declare(thor)
        Flags.output(thor)
      end

      #: () -> void
      def run
        plan = Plan::Benchmarks.new(argument, flags)
        placement = FleetFlags.read(flags)
        in_session(plan) do |session|
          timing = Compare::Timing.new(session, placement: placement)
          timing.prepare("suite") { Suite::BenchmarkSet.all(session.workshop) }
          timing.measure { |budget| Suite::Policy.new(budget) }
        end
      end
    end
  end
end
