# frozen_string_literal: true

require "etc"

module Paceline
  module CLI
    # `paceline tune`: a search for better settings, whose winner is confirmed on fresh rounds.
    class TuneCommand < Measure
      SETTINGS = %w[users rate warmup round_time margin confidence seed at_once timeout allow_errors].freeze #: Array[String]

      # Enough to keep every core busy, and fewer than the sign-ins that apps allow.
      USERS = (2 * Etc.nprocessors).clamp(4, 8) #: Integer

      # @rbs @began: Float
      # @rbs @goal: Tune::Goal

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "tune [APP]", "Find better settings, and prove them"
        thor.long_desc <<~TEXT, wrap: false
          Searches workers, threads, the JIT, the allocator, preloading, Process.warmup
          and GC settings, and confirms the winner against the present settings on
          fresh rounds. A knob given with --set stays as it is. For throughput, the
          load is #{USERS} users here, unless you give one.

            paceline tune --memory 512MB --budget 10m
            paceline tune --goal memory --rate 40 --slo p99=300ms
            paceline tune -- bin/rake reports:build
        TEXT
        thor.option :goal, banner: "throughput|latency|memory", desc: "What to make best (default throughput; latency for --rate or a command)"
        thor.option :memory, banner: "512MB", desc: "The most that all its processes together may need"
        thor.option :slo, repeatable: true, banner: "p99=300ms", desc: "Limits on times: pNN, mean, max"
        thor.option :budget, banner: "15m", desc: "Time for the whole command"
        thor.option :rounds, banner: "N", desc: "Confirm with N rounds, if the budget holds them (default: until decided)"
        Flags.app(thor)
        Flags.command(thor)
        Flags.settings(thor, SETTINGS)
        Flags.output(thor)
        Fleet::Flags.cluster(thor)
      end

      #: (String?, Hash[String, untyped]) -> void
      def initialize(app, flags)
        @began = Clock.now
        super
      end

      #: () -> void
      def run
        super
        return unless (result = @result).is_a?(Tune::Result) && result.advice.outcome == :unmet

        raise Tune::Unmet, "#{result.sentences.join(" ")}\n#{result.advice.remedy}"
      end

      private

      #: () -> String
      def name = "tune"

      # The goal's default depends on the load, and the load's on the goal, so the plan is read twice.
      #
      #: (String?) -> Plan::Experiment
      def read_plan(app)
        given = super
        @goal = Tune::Goal.read(@flags, (given.app? && !given.settings.rate) ? "throughput" : "latency")
        check_goal(given)
        defaults = given.app? ? {"users" => (USERS.to_s if @goal.name == "throughput" && !given.keys["users"])} : {"round_time" => "auto"}
        @flags = defaults.compact.merge(@flags, {"metric" => @goal.metric.name})
        super
      end

      #: (Plan::Experiment) -> void
      def check_goal(plan)
        return unless @goal.name == "throughput"
        raise InputError, "--goal throughput is for apps. For a command, use --goal latency or --goal memory." unless plan.app?
        raise InputError, "At a fixed rate the throughput cannot change. Use --users, or --goal latency." if plan.settings.rate
      end

      #: () -> void
      def conduct
        cluster = Fleet::Cluster.for(@flags, @plan, @progress)&.tap(&:check)
        # Whatever the goal, an app's candidates are weighed by their memory too.
        Host::ProcFs.check_metric("memory_mb") if @plan.app? && !cluster
        with_workshop(run_dir: @flags["out"]&.then { |dir| File.expand_path(dir) }) do |workshop|
          writer = begin_run([Tune::Candidate.new.variant(@plan.variants.fetch(0))])
          journal = Tune::Journal.new(writer, @plan, @goal)
          pace = Tune::Pace.new(@plan.settings, @began)
          Tune::Search.new(Tune::Lab.new(workshop, journal, pace, cluster)).run
        end
      end
    end
  end
end
