# frozen_string_literal: true

require "fileutils"

module Paceline
  module Subjects
    # What the variants of commands or workers share: the workspace, the stopwatch,
    # and one built checkout for each commit.
    class CommandWorkshop < Workshop
      attr_reader :stopwatch #: Sandbox::Stopwatch
      attr_reader :subjects #: Array[Command | Worker]
      attr_reader :outputs #: SameOutput

      # @rbs @commands_plan: Plan::Commands
      # @rbs @checkouts: Hash[String, Sandbox::Box]
      # @rbs @built: Array[[String, String]]

      #: (Plan::Commands, Sandbox::Workspace, Experiment::Progress, ?run_dir: String?) -> void
      def initialize(plan, workspace, progress, run_dir: nil)
        @commands_plan = plan
        super
        @stopwatch = Sandbox::Stopwatch.new(workspace)
        @outputs = SameOutput.new(plan.extract)
        @checkouts = {}
        @built = []
        @subjects = possible_launches.map { |variant, launch| subject(variant, launch) }
      end

      #: () -> Plan::Commands
      def plan = @commands_plan

      #: (Plan::Variant, ?Sandbox::Launch) -> (Command | Worker)
      def subject(variant, launch = launch(variant.knobs))
        program = program(variant, launch, plan.commands.fetch(variant.command))
        plan.workers? ? Worker.new(program, iterations: plan.iterations) : Command.new(program)
      end

      #: (Plan::Variant, Sandbox::Launch, Plan::CommandLine) -> Program
      def program(variant, launch, line) = Program.new(self, variant, launch, line, new_folder("p"))

      # The folder that a variant runs in. A commit runs in a copy of its export, because the
      # export only links to the user's ignored files, and a build must not write through those
      # links. The working tree is copied too when it is one of the refs, so that both run alike.
      #
      #: (Sandbox::Launch) -> String
      def checkout(launch)
        return launch.dir unless launch.commit || launch.working_tree

        box = @checkouts[launch.dir] ||= copy(launch)
        box.root + launch.dir.delete_prefix(box.origin)
      end

      #: (Experiment::Subject) -> void
      def discard(subject)
        return unless subject.launch.commit

        box = @checkouts.delete(subject.launch.dir)
        FileUtils.rm_rf(box.dir) if box
        @exports.discard(subject.launch)
      end

      # Warns if a command names a file that is the same for every ref.
      #
      #: (Program) -> void
      def mention_shared_files(program)
        launch = program.launch
        return unless launch.commit

        program.line.text.scan(/[^\s'";|&<>=]+/).flatten.each do |word|
          path = File.expand_path(word.delete_prefix("~"), launch.dir)
          next if plan.build && !word.start_with?("/")
          next unless File.file?(path)
          next unless File.realpath(path).start_with?("#{File.realpath(plan.dir)}/")

          remedy = "Git ignores it; if it is built, give the build."
          remedy = "Write its path relative to the folder." if word.start_with?("/")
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
        words = [Plan::CommandLine::SHELL, "-c", text]
        stopwatch.time(words, env: env, dir: program.dir, timeout: nil, keep: true) do |how|
          raise Error.new("`#{text}` failed for #{program.launch.label}: it #{how}",
            code: :setup_failed)
        end
        @built << key
      end

      private

      #: (Array[Knobs::Knob]) -> Sandbox::Launch
      def launch(knobs)
        plain = Sandbox::Launch.new(File.realpath(plan.dir), Sandbox::Launch.user_env)
        @exports.arrange(plain, knobs)
      end

      #: (Sandbox::Launch) -> Sandbox::Box
      def copy(launch)
        progress.step("Copying #{launch.label}")
        top = launch.commit ? @exports.top(launch) : Sandbox::Repository.new(launch.dir).top
        box = Sandbox::Box.new(new_folder("c"), top)
        box.fill(launch.commit ? [] : [workspace.dir])
        box.own_packages(Sandbox::Listing::SHARED) if plan.build
        box
      end
    end
  end
end
