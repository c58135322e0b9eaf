# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline profile`: where the time or the allocations go.
    class ProfileCommand < Measure
      SETTINGS = %w[users rate rounds round_time warmup seed timeout allow_errors].freeze #: Array[String]

      # @rbs @options: Profile::Options
      # @rbs @endpoints: Array[Integer]?
      # @rbs @session: Profile::Profiler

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
        thor.option :endpoint, banner: "NAME", desc: "Run the whole scenario, and show only the endpoints with this in their name"
        thor.option :boot, type: :boolean, desc: "Profile the app's boot, and not its requests"
        thor.option :exact, type: :boolean, desc: "Follow and count every call, with ruby-prof"
        thor.option :native, type: :boolean, desc: "Sample the interpreter and C extensions, with perf"
        thor.option :profiler, enum: Profile::Options::SAMPLERS, desc: "The sampler (default: Vernier from Ruby 3.2.1 on)"
        thor.option :interval, banner: "TIME", desc: "The time between samples (default 8ms; 4ms for a boot or a command)"
        Flags.app(thor)
        Flags.command(thor)
        Flags.settings(thor, SETTINGS)
        thor.option :rounds, banner: "1", desc: "Rounds to profile"
        Flags.output(thor)
      end

      #: (String?, Hash[String, untyped]) -> void
      def initialize(app, flags)
        if flags["boot"] && flags["command"]
          raise InputError, "--boot is for an app. A command is profiled from its start anyway, so leave it out."
        end

        @options = Profile::Options.read(flags, %w[boot command].find { |scope| flags[scope] } || "requests")
        super(app, defaults.merge(flags))
        @endpoints = flags["endpoint"]&.then { |text| endpoints(text) }
        Profile::Perf.program if @options.native?
      end

      private

      #: () -> String
      def name = "profile"

      # A command runs just once. Following every call makes much of little time.
      #
      #: () -> Hash[String, untyped]
      def defaults
        return {"rounds" => "1", "round_time" => "1ms", "warmup" => "0"} unless @options.scope == "requests"

        {"rounds" => "1", "round_time" => @options.exact? ? "3s" : "10s"}
      end

      #: (String?) -> Plan::Experiment
      def read_plan(app)
        check_subject
        @flags["boot"] ? Plan::Startup.new(app, @flags, single: true) : super
      end

      #: (String) -> Array[Integer]
      def endpoints(text)
        if @options.scope != "requests" || @options.native?
          raise InputError, "--endpoint picks among a scenario's requests, " \
            "which --boot, --native and a command do not tell apart. Use --path."
        end

        names = @plan.scenario.endpoints
        steps = @plan.scenario.actions.flat_map(&:steps).map(&:endpoint).uniq
        redirects = steps.map(&:succ).select { |index| names[index]&.end_with?("(redirected)") }
        found = steps.select { |index| names.fetch(index).casecmp?(text) }
        found = (steps + redirects).select { |index| names.fetch(index).downcase.include?(text.downcase) } if found.empty?
        return found if found.any?

        raise InputError, "No endpoint has `#{text}` in its name. Choose from: #{names.values_at(*steps).join("; ")}."
      end

      #: (Array[Plan::Variant]) -> Hash[String, untyped]
      def stored_plan(measured) = super.merge("profile" => @options.to_h.merge("endpoints" => @endpoints))

      # Only now is the Ruby known, and with it the profiler.
      #
      #: (untyped, Run::Writer) -> Array[Experiment::Subject]
      def prepare(workshop, writer)
        subjects = workshop.subjects
        subjects = subjects.map { |app| Profile::Boot.new(app, @plan.scenario.actions.fetch(0)) } if @flags["boot"]
        @session = Profile::Profiler.new(workshop, subjects, @options)
        @options = @session.options
        writer.amend("plan" => stored_plan(workshop.subjects.map(&:variant)))
        subjects.each(&:prepare)
      end

      #: (Array[Experiment::Subject], Run::Writer, Experiment::Runner::_Policy) -> void
      def run_rounds(subjects, writer, policy)
        samplers = subjects.map { |subject| @session.sampler(subject, writer.dir) }
        Experiment::Runner.new(samplers, @plan.settings, writer, @progress).run(policy, kind: :diagnostic)
        Profile::Files.write(Profile::Result.new(Run::Folder.new(writer.dir)))
      end
    end
  end
end
