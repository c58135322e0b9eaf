# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline machine`: the host's own speed.
    class MachineCommand < Measure
      ROUNDS = 10

      # What Measure needs of a workshop.
      Workshop = Struct.new(
        :subjects, #: Array[Machine::Subject]
        :notes #: Array[[String, String]]
      )

      # @rbs @agenda: Machine::Agenda

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "machine", "Benchmark this host within a minute"
        thor.long_desc <<~TEXT, wrap: false
          Tests: #{Machine::Test::KINDS.join(", ")}.

            paceline machine --name old-kernel --out old
            paceline machine --name new-kernel --out new
            paceline report old new
        TEXT
        thor.option :name, banner: "NAME", desc: "What a report calls this host; runs with one name count together"
        thor.option :only, repeatable: true, banner: "TEST,...", desc: "Run only these tests"
        thor.option :dir, banner: "DIR", desc: "A folder on the disk to test (default: the system's temporary folder)"
        thor.option :test_time, banner: "250ms", desc: "The time of each test in a round"
        thor.option :rounds, banner: "N", desc: "Exactly N rounds (default: #{ROUNDS}, or as many as fit the budget)"
        thor.option :budget, banner: "45s", desc: "Time for all rounds, unless --rounds is given"
        Flags.settings(thor, %w[seed])
        Flags.output(thor)
      end

      private

      #: () -> String
      def name = "machine"

      #: (String?) -> Plan::Experiment
      def read_plan(argument)
        raise InputError, "`machine` measures this host, and takes no `#{argument}`. Name a disk with --dir, or a test with --only." if argument

        @agenda = Machine::Agenda.new(@flags)
      end

      #: (Experiment::Budget) -> Experiment::Runner::_Policy
      def default_policy(budget) = Experiment::FixedRounds.new(ROUNDS, budget)

      #: (?run_dir: String?) { (untyped) -> void } -> void
      def with_workshop(run_dir: nil)
        @flags["dir"]&.then { |dir| move_to(File.absolute_path(dir)) }
        Sandbox::Workspace.open { |workspace| yield Workshop.new([Machine::Subject.new(@agenda, workspace)], []) }
      ensure
        @progress.clear
      end

      # Ruby would silently pass over a temporary folder that it does not trust, and so test another disk.
      #
      #: (String) -> void
      def move_to(dir)
        raise InputError, "--dir: there is no folder #{dir} that you can write to. Name another." unless File.directory?(dir) && File.writable?(dir)
        raise InputError, "--dir: anyone may remove files in #{dir}. Name a folder of your own in it." if File.world_writable?(dir) && !File.sticky?(dir)

        ENV["TMPDIR"] = dir
      end
    end
  end
end
