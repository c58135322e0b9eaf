# frozen_string_literal: true

module Paceline
  module CLI
    # What every command on an app does first and last.
    class AppCommand
      # @rbs @flags: Hash[String, untyped]
      # @rbs @plan: Plan::Experiment
      # @rbs @progress: Experiment::Progress

      #: (String?, Hash[String, untyped]) -> void
      def initialize(app, flags)
        @flags = flags
        @plan = read_plan(app)
        @progress = Experiment::Progress.new($stderr)
      end

      private

      #: (String?) -> Plan::Experiment
      def read_plan(app)
        check_subject
        return Plan::Commands.new([@flags.fetch("command")], @flags, dir: app, single: single?) if @flags["command"]

        Plan::Experiment.new(app, @flags, single: single?)
      end

      # A flag for the other kind of subject would be ignored, and something else be judged.
      #
      #: () -> void
      def check_subject
        raise InputError, "--path is for an app, and --command for a command. Give one." if @flags["path"] && @flags["command"]

        stray = %w[build extract higher_is_better].find { |flag| @flags[flag] && !@flags["command"] } or return
        remedy = (stray == "build") ? "For an app, put `build:` into paceline.yml." : "For an app, choose with --metric."
        raise InputError, "--#{stray.tr("_", "-")} goes with --command. #{remedy}"
      end

      # Whether the command takes just one variant.
      #
      #: () -> bool
      def single? = true

      # An error may quote the app's log, so it leaves here without secrets.
      #
      #: (?run_dir: String?) { (untyped) -> void } -> void
      def with_workshop(run_dir: nil)
        Sandbox::Workspace.open { |workspace| yield Subjects::Workshop.for(@plan).new(@plan, workspace, @progress, run_dir: run_dir) }
      rescue Error => error
        raise error.exception(@plan.secrets.scrub(error.message))
      ensure
        @progress.clear
      end
    end
  end
end
