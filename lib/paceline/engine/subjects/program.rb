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

      # What was really running during `try`.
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

        digest = Seed.derive(launch.ruby.path).to_s(36)[0, 6]
        folder = File.join(workshop.workspace.dir, "ruby-#{digest}")
        FileUtils.mkdir_p(folder)
        File.symlink(launch.ruby.path, "#{folder}/ruby") unless File.exist?("#{folder}/ruby")
        [folder, File.dirname(launch.ruby.path), launch.env["PATH"]].compact.join(":")
      end

      # The probe takes time to load. So a timed run loads it only if a knob needs it,
      # and then all variants load it.
      #
      #: (Experiment::Round::Key) -> Hash[String, String]
      def environment(round)
        probed = launch.probe.any? || workshop.plan.variants.flat_map(&:knobs).any?(Knobs::Jit)
        variables(({} if probed)).merge(round.padding(name))
      end

      # Builds it, has the block run it with the given environment, and then confirms the knobs.
      #
      #: () { (Hash[String, String]) -> void } -> void
      def try
        workshop.mention_shared_files(self)
        workshop.build(self)
        knob_check = KnobCheck.new(self)
        yield variables({"facts" => true}).merge(knob_check.variables)
        @facts = knob_check.check
      end

      private

      #: (Hash[String, untyped]?) -> Hash[String, String]
      def variables(probe)
        jit = launch.probe["jit"]
        flags = launch.rubyopt
        flags += ["--#{jit}"] - flags if jit && jit != "off"
        env = launch.env.merge("PATH" => path, "PWD" => dir, "RUBYOPT" => flags.join(" "))
        if probe
          settings = channel.configure(launch.probe.merge(probe, {"command" => true}))
          env.merge!(launch.probe_variables(settings, flags))
        end
        env.reject { |name, value| name == "RUBYOPT" && value.empty? }
      end
    end
  end
end
