# frozen_string_literal: true

require "fileutils"

module Paceline
  module Subjects
    # A command line under one variant's knobs: where it runs, and with which environment.
    class Program
      attr_reader :workshop #: CommandWorkshop
      attr_reader :variant #: Plan::Variant
      attr_reader :launch #: Sandbox::Launch
      attr_reader :line #: Plan::CommandLine
      attr_reader :channel #: Sandbox::Channel

      # What was really running in its trial.
      attr_reader :facts #: Hash[String, untyped]

      #: (CommandWorkshop, Plan::Variant, Sandbox::Launch, Plan::CommandLine, String) -> void
      def initialize(workshop, variant, launch, line, folder)
        @workshop = workshop
        @variant = variant
        @launch = launch
        @line = line
        @channel = Sandbox::Channel.new(folder)
        @facts = {}
        variant.check(launch)
      end

      #: () -> String
      def name = variant.name

      #: () -> String
      def dir = workshop.checkout(launch)

      #: () -> Array[String]
      def words = line.resolve(dir, path)

      # A chosen interpreter is first on the PATH, and answers to `ruby` whatever it is called.
      #
      #: () -> String
      def path
        return launch.env["PATH"].to_s unless launch.ruby_chosen?

        folder = File.join(workshop.workspace.dir, "ruby-#{Seed.derive(launch.ruby.path).to_s(36)[0, 6]}")
        FileUtils.mkdir_p(folder)
        File.symlink(launch.ruby.path, "#{folder}/ruby") unless File.exist?("#{folder}/ruby")
        [folder, File.dirname(launch.ruby.path), launch.env["PATH"]].compact.join(":")
      end

      # The probe takes time to load. So a timed run has it only where a knob needs
      # it, and then every variant has.
      #
      #: (Experiment::Round::Key) -> Hash[String, String]
      def environment(round)
        probed = launch.probe.any? || workshop.plan.variants.flat_map(&:knobs).any?(Knobs::Jit)
        variables(({} if probed)).merge(round.padding(name))
      end

      # Builds it. Then the block runs it once with the environment that it is given, and the knobs are confirmed.
      #
      #: () { (Hash[String, String]) -> void } -> void
      def try
        workshop.mention_shared_files(self)
        workshop.build(self)
        confirmation = Confirmation.new(self)
        yield variables({"facts" => true}).merge(confirmation.variables)
        @facts = confirmation.check
      end

      private

      #: (Hash[String, untyped]?) -> Hash[String, String]
      def variables(probe)
        jit = launch.probe["jit"]
        flags = launch.rubyopt + ([("--#{jit}" if jit && jit != "off")].compact - launch.rubyopt)
        env = launch.env.merge("PATH" => path, "PWD" => dir, "RUBYOPT" => flags.join(" "))
        env.merge!(launch.probe_variables(channel.configure(launch.probe.merge(probe, {"command" => true})), flags)) if probe
        env.reject { |name, value| name == "RUBYOPT" && value.empty? }
      end
    end
  end
end
