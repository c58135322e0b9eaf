# frozen_string_literal: true

module Paceline
  module CLI
    # A command that measures commit against commit: of an app, a start-up or a command.
    # Its run has no rounds of its own, and holds a run for each experiment.
    class CommitCommand < AppCommand
      # @rbs @dir: String
      # @rbs @cluster: Fleet::Cluster?

      #: () -> bool
      def self.many? = true

      #: (singleton(Thor)) -> void
      def self.declare_subject(thor)
        thor.option :startup, type: :boolean, desc: "Measure the app's start-up"
        Flags.command(thor)
        Flags.extract(thor)
        Flags.app(thor)
        Flags.settings(thor, Plan::Setting::ALL.map(&:name) - %w[rounds budget at_once])
        Flags.output(thor)
        Fleet::Flags.cluster(thor)
      end

      private

      #: (String?) -> Plan::Experiment
      def read_plan(app)
        raise InputError, "--startup is for an app, and --command for a command. Give one." if @flags["startup"] && @flags["command"]

        check_subject
        @dir = File.expand_path(app || ".")
        plan = @flags["startup"] ? Plan::Startup.new(app, @flags.merge("variant" => ["app"])) : super
        stray = plan.variants.fetch(0).knobs.find { |knob| %w[ref dir].include?(knob.name) }
        stray ? raise(InputError, "The commits are this command's to choose. Do not set `#{stray.name}`.") : plan
      end

      #: () -> Sandbox::Repository
      def repository = Sandbox::Repository.new(@dir)

      #: (String) -> Run::Writer
      def begin_run(name)
        @cluster = Fleet::Cluster.for(@flags, @plan, @progress)
        Run::Writer.new(@flags["out"] || Run::Writer.default_dir, @plan.secrets).tap do |writer|
          writer.begin(name, @plan.to_h)
          writer.remember(@flags, seed: @plan.settings.seed)
        end
      end

      # The block is given the lab. However it ends, what was found so far is printed.
      #
      #: (Run::Writer) { (History::Lab) -> void } -> void
      def with_lab(writer)
        ending = {"status" => "interrupted"}
        with_workshop(run_dir: writer.dir) { |workshop| yield History::Lab.new(workshop, writer, @cluster) }
        ending = {"status" => "done"}
      rescue Error => error
        ending = {"status" => "failed", "message" => error.message}
        raise
      ensure
        writer.amend("ending" => ending)
        conclude(writer)
      end

      #: (Run::Writer) -> void
      def conclude(writer) = Measure.present(Report::Result.of(Run::Folder.new(writer.dir)), @flags.fetch("format"))
    end
  end
end
