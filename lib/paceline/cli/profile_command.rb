# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline profile`: where the time or the allocations go.
    class ProfileCommand < Command
      SETTINGS = %w[
        users rate rounds round_time warmup seed timeout allow_errors
      ].freeze #: Array[String]

      #: () -> Symbol
      def self.group = :diagnose

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "profile [APP]", "Show where the time or the allocations go"
        thor.long_desc <<~TEXT, wrap: false
          Runs the scenario, the boot or a command under a profiler, which needs no entry in
          the Gemfile. The run's report has a flame graph and a call tree.

            paceline profile --path /issues
            paceline profile --mode allocations --endpoint "POST /issues.json"
            paceline profile --boot
            paceline profile --exact -- ruby script.rb
        TEXT
        thor.option :mode, enum: Profile::Options::MODES, desc: "What to measure (default wall)"
        thor.option :endpoint, banner: "NAME",
          desc: "Run the whole scenario, and show only the endpoints with this in their name"
        thor.option :boot, type: :boolean, desc: "Profile the app's boot, and not its requests"
        thor.option :exact, type: :boolean, desc: "Follow and count every call, with ruby-prof"
        thor.option :native, type: :boolean,
          desc: "Sample the interpreter and C extensions, with perf"
        thor.option :profiler, enum: Profile::Options::SAMPLERS,
          desc: "The sampler (default: Vernier from Ruby 3.2.1 on)"
        thor.option :interval, banner: "TIME",
          desc: "The time between samples (default 8ms; 4ms for a boot or a command)"
        Flags.app(thor)
        Flags.command(thor)
        Flags.settings(thor, SETTINGS)
        thor.option :rounds, banner: "1", desc: "Rounds to profile"
        Flags.output(thor)
      end

      #: () -> void
      def run
        options = read_options
        plan = read_plan(defaults(options).merge(flags))
        profiling = Profile::Profiling.new(plan, options, endpoint: flags["endpoint"])
        in_session(plan) { |session| profiling.run(session) }
      end

      private

      #: () -> Profile::Options
      def read_options
        if flags["boot"] && flags["command"]
          raise InputError.new("--boot is for an app. A command is profiled from its start " \
            "anyway, so leave it out.", code: :bad_usage, flag: "--boot")
        end

        scope = %w[boot command].find { |name| flags[name] } || "requests"
        Profile::Options.read(scope, mode: flags["mode"], profiler: flags["profiler"],
          exact: !!flags["exact"], native: !!flags["native"], interval: flags["interval"])
      end

      # A boot or a command runs just once. An exact profile follows every call, so it is shorter.
      #
      #: (Profile::Options) -> Hash[String, untyped]
      def defaults(options)
        if options.scope == "requests"
          {"rounds" => "1", "round_time" => options.exact? ? "3s" : "10s"}
        else
          {"rounds" => "1", "round_time" => "1ms", "warmup" => "0"}
        end
      end

      #: (Hash[String, untyped]) -> Plan::Experiment
      def read_plan(given)
        return Plan::AppOrCommand.read(argument, given) unless flags["boot"]

        Plan::AppOrCommand.check(given)
        Plan::Startup.new(argument, given, single: true)
      end
    end
  end
end
