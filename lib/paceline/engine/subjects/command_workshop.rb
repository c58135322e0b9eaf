# frozen_string_literal: true

require "fileutils"

module Paceline
  module Subjects
    # What the variants of commands or workers share: the workspace, the stopwatch,
    # and one built checkout for each commit.
    class CommandWorkshop
      attr_reader :plan #: Plan::Commands
      attr_reader :workspace #: Sandbox::Workspace
      attr_reader :progress #: Experiment::Progress
      attr_reader :stopwatch #: Sandbox::Stopwatch
      attr_reader :subjects #: Array[Command | Worker]
      attr_reader :notes #: Array[[String, String]]
      attr_reader :outputs #: SameOutput

      # @rbs @exports: Sandbox::Exports
      # @rbs @checkouts: Hash[String, Sandbox::Box]
      # @rbs @built: Array[[String, String]]
      # @rbs @made: Integer

      #: (Plan::Commands, Sandbox::Workspace, Experiment::Progress, ?run_dir: String?) -> void
      def initialize(plan, workspace, progress, run_dir: nil)
        @plan = plan
        @workspace = workspace
        @progress = progress
        @stopwatch = Sandbox::Stopwatch.new(workspace)
        @exports = Sandbox::Exports.new(workspace)
        @outputs = SameOutput.new(plan.extract)
        @checkouts = {}
        @built = []
        @made = 0
        launches = plan.variants.to_h { |variant| [variant, launch(variant.knobs)] }
        possible = Possible.new(launches, progress)
        @notes = possible.notes
        @subjects = possible.kept.map { |variant, launch| subject(variant, launch) }
      end

      #: (Plan::Variant, ?Sandbox::Launch) -> (Command | Worker)
      def subject(variant, launch = launch(variant.knobs))
        program = program(variant, launch, plan.commands.fetch(variant.command))
        plan.workers? ? Worker.new(program, iterations: plan.iterations) : Command.new(program)
      end

      #: (Plan::Variant, Sandbox::Launch, Plan::CommandLine) -> Program
      def program(variant, launch, line) = Program.new(self, variant, launch, line, File.join(workspace.dir, format("p%04d", @made += 1)))

      # Where a variant runs. An export only links to the user's ignored files, and a
      # build must not write through those links, so a commit runs in a copy of it.
      # So does the working tree where it is a ref, as both sides should run alike.
      #
      #: (Sandbox::Launch) -> String
      def checkout(launch)
        return launch.dir unless launch.commit || launch.working_tree

        box = @checkouts[launch.dir] ||= begin
          progress.step("Copying #{launch.label}")
          top = launch.commit ? @exports.top(launch) : Sandbox::Repository.new(launch.dir).top
          Sandbox::Box.new(File.join(workspace.dir, format("c%04d", @made += 1)), top).tap do |made|
            made.fill(launch.commit ? [] : [workspace.dir])
            made.own_packages(Sandbox::Listing::SHARED) if plan.build
          end
        end
        box.root + launch.dir.delete_prefix(box.origin)
      end

      # Frees the disk that a commit's variant took. It cannot be started again.
      #
      #: (Command | Worker) -> void
      def discard(subject)
        return unless subject.launch.commit

        @checkouts.delete(subject.launch.dir)&.then { |box| FileUtils.rm_rf(box.dir) }
        @exports.discard(subject.launch)
      end

      # Warns of a file in a command that is the same for every ref.
      #
      #: (Program) -> void
      def mention_shared_files(program)
        launch = program.launch
        return unless launch.commit

        program.line.text.scan(/[^\s'";|&<>=]+/).flatten.each do |word|
          path = File.expand_path(word.delete_prefix("~"), launch.dir)
          next if plan.build && !word.start_with?("/")
          next unless File.file?(path) && File.realpath(path).start_with?("#{File.realpath(plan.dir)}/")

          remedy = word.start_with?("/") ? "Write its path relative to the folder." : "Git ignores it; if it is built, give the build."
          notes << ["same_file", "#{word} is the same file for every ref. #{remedy}"]
        end
        notes.uniq!
      end

      # Runs the build, once for each checkout and Ruby. It sees no other knob: variants
      # that share a folder would overwrite what was built for each other.
      #
      #: (Program) -> void
      def build(program)
        text = plan.build
        key = [program.dir, program.path] #: [String, String]
        return if text.nil? || @built.include?(key)

        progress.step("Building in #{program.launch.label}")
        env = Sandbox::Launch.user_env.merge("PATH" => program.path, "PWD" => program.dir)
        stopwatch.time([Plan::CommandLine::SHELL, "-c", text], env: env, dir: program.dir, timeout: nil, keep: true) do |how|
          raise Error, "`#{text}` failed for #{program.launch.label}: it #{how}"
        end
        @built << key
      end

      private

      #: (Array[Knobs::Knob]) -> Sandbox::Launch
      def launch(knobs) = @exports.arrange(Sandbox::Launch.new(File.realpath(plan.dir), Sandbox::Launch.user_env), knobs)
    end
  end
end
