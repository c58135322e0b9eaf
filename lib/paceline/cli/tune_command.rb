# frozen_string_literal: true

require "etc"

module Paceline
  module CLI
    # `paceline tune`: a search for better settings, whose winner is confirmed on fresh rounds.
    class TuneCommand < Command
      SETTINGS = %w[
        users rate warmup round_time margin confidence seed at_once timeout allow_errors
      ].freeze #: Array[String]

      # Enough to keep every core busy, and fewer than the sign-ins that apps allow.
      USERS = (2 * Etc.nprocessors).clamp(4, 8) #: Integer

      #: () -> Symbol
      def self.group = :measure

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
        thor.option :goal, banner: "throughput|latency|memory",
          desc: "What to make best (default throughput; latency for --rate or a command)"
        thor.option :memory, banner: "512MB",
          desc: "The most that all its processes together may need"
        thor.option :slo, repeatable: true, banner: "p99=300ms",
          desc: "Limits on times: pNN, mean, max"
        thor.option :budget, banner: "15m", desc: "Time for the whole command"
        thor.option :rounds, banner: "N",
          desc: "Confirm with N rounds, if the budget holds them (default: until decided)"
        Flags.app(thor)
        Flags.command(thor)
        Flags.settings(thor, SETTINGS)
        Flags.output(thor)
        FleetFlags.cluster(thor)
      end

      # The default goal depends on the load, and the default load on the goal,
      # so the plan is read twice.
      #
      #: () -> void
      def run
        began = Clock.now
        given = Plan::AppOrCommand.read(argument, flags)
        goal = read_goal(given)
        chosen = defaults(given, goal).merge(flags, needs(goal))
        plan = Plan::AppOrCommand.read(argument, chosen)
        tuning = Tune::Tuning.new(plan, goal, began: began)
        placement = FleetFlags.read(flags)
        result = in_session(plan) { |session| tuning.run(session, placement) }
        Tune::Tuning.check(result)
      end

      private

      #: (Plan::Experiment) -> Tune::Goal
      def read_goal(plan)
        usual = (plan.app? && !plan.settings.rate) ? "throughput" : "latency"
        name = flags.fetch("goal", usual)
        goal = Tune::Goal.read(name, memory: flags["memory"], slo: flags["slo"])
        check_throughput(plan) if goal.name == "throughput"
        goal
      end

      #: (Plan::Experiment) -> void
      def check_throughput(plan)
        unless plan.app?
          raise InputError.new("--goal throughput is for apps.", code: :bad_usage, flag: "--goal",
            remedy: "For a command, use --goal latency or --goal memory.")
        end
        return unless plan.settings.rate

        raise InputError.new("At a fixed rate the throughput cannot change.", code: :bad_usage,
          remedy: "Use --users, or --goal latency.")
      end

      # A limit on a time needs real times. Those of a shared core rest on a correction.
      #
      #: (Tune::Goal) -> Hash[String, untyped]
      def needs(goal)
        {"metric" => goal.metric.name, "pairing" => ("turns" if goal.slo)}.compact
      end

      #: (Plan::Experiment, Tune::Goal) -> Hash[String, untyped]
      def defaults(plan, goal)
        return {"round_time" => "auto"} unless plan.app?
        return {} if goal.name != "throughput" || plan.keys["users"]

        {"users" => USERS.to_s}
      end
    end
  end
end
