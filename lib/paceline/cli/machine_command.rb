# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline machine`: the host's own speed.
    class MachineCommand < Command
      DEFAULTS = {
        "budget" => "45s", "warmup" => "0", "metric" => "geomean_ms"
      }.freeze #: Hash[String, String]

      #: () -> Symbol
      def self.group = :setup

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "machine", "Benchmark this host within a minute"
        thor.long_desc <<~TEXT, wrap: false
          Tests: #{Machine::SpeedTest::KINDS.join(", ")}.

            paceline machine --name old-kernel --out old
            paceline machine --name new-kernel --out new
            paceline report old new
        TEXT
        thor.option :name, banner: "NAME",
          desc: "What a report calls this host; runs with one name count together"
        thor.option :only, repeatable: true, banner: "TEST,...", desc: "Run only these tests"
        thor.option :dir, banner: "DIR",
          desc: "A folder on the disk to test (default: the system's temporary folder)"
        thor.option :test_time, banner: "250ms", desc: "The time of each test in a round"
        thor.option :rounds, banner: "N",
          desc: "Exactly N rounds (default: #{Machine::Benchmark::ROUNDS}, " \
            "or as many as fit the budget)"
        thor.option :budget, banner: "45s", desc: "Time for all rounds, unless --rounds is given"
        Flags.settings(thor, %w[seed])
        Flags.output(thor)
      end

      #: () -> void
      def run
        if argument
          raise InputError.new("`machine` measures this host, and takes no `#{argument}`.",
            code: :bad_usage, remedy: "Name a disk with --dir, or a test with --only.")
        end

        plan = read_plan
        use_disk(File.absolute_path(flags.fetch("dir"))) if flags["dir"]
        in_session(plan) { |session| Machine::Benchmark.run(session, plan) }
      end

      private

      #: () -> Machine::BenchmarkPlan
      def read_plan
        settings = Plan::Settings.read(DEFAULTS.merge(flags), {})
        Machine::BenchmarkPlan.new(settings, name: flags["name"],
          only: Array(flags["only"]).join(",").split(","),
          test_time: Flags.seconds(flags, "test_time"))
      end

      # Ruby silently skips a temporary folder that it does not trust, and would test another disk.
      #
      #: (String) -> void
      def use_disk(dir)
        unless File.directory?(dir) && File.writable?(dir)
          raise InputError.new("--dir: there is no folder #{dir} that you can write to.",
            code: :not_found, flag: "--dir", remedy: "Name another.")
        end
        if File.world_writable?(dir) && !File.sticky?(dir)
          raise InputError.new("--dir: anyone may remove files in #{dir}.", code: :bad_value,
            flag: "--dir", remedy: "Name a folder of your own in it.")
        end

        ENV["TMPDIR"] = dir
      end
    end
  end
end
