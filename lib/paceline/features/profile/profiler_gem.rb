# frozen_string_literal: true

require "fileutils"
require "open3"

module Paceline
  module Profile
    # Finds or installs a profiler's gem for one Ruby. The gem has a bundle of its own, so the
    # app is profiled with exactly the gems that it is timed with.
    class ProfilerGem
      # The probe uses each gem's internals, so the versions are limited.
      VERSIONS = {
        "vernier" => "~> 1.8", "stackprof" => "~> 0.2.26", "ruby-prof" => ">= 1.4"
      }.freeze #: Hash[String, String]
      FIND = "spec = Gem::Specification.find_by_name(*ARGV); " \
        "puts spec.full_require_paths unless spec.missing_extensions?"

      # @rbs @name: String
      # @rbs @workspace: Sandbox::Workspace
      # @rbs @progress: Experiment::Progress
      # @rbs @launch: Sandbox::Launch
      # @rbs @box: Sandbox::Box

      #: (String, Sandbox::Ruby, Sandbox::Workspace, Experiment::Progress) -> void
      def initialize(name, ruby, workspace, progress)
        @name = name
        @workspace = workspace
        @progress = progress
        @launch = Sandbox::Launch.new(workspace.dir, Sandbox::Launch.user_env)
        @launch.ruby = ruby
        @launch.pins[name] = VERSIONS.fetch(name)
        @box = Sandbox::Box.new(File.join(workspace.dir, "profiler-#{ruby.key}"), name)
      end

      # The folders for the load path.
      #
      #: () -> Array[String]
      def paths
        FileUtils.mkdir_p(@box.root)
        bundle = {
          "own_path" => ask({}, "puts Gem.path"), "bundle_path" => [], "gems" => []
        } #: Sandbox::Channel::message
        overlay = Sandbox::Overlay.new(@launch, nil, [], bundle, @launch.pins)
        found = find(overlay)
        found.any? ? found : install(overlay)
      end

      private

      #: (Sandbox::Overlay) -> Array[String]
      def find(overlay) = ask(overlay.env(@box), FIND, @name, VERSIONS.fetch(@name))

      #: (Hash[String, String], String, *String) -> Array[String]
      def ask(env, code, *arguments)
        command = [@launch.ruby.path, "-e", code, *arguments]
        env = @launch.plain_environment.merge(env)
        Open3.capture3(env, *command, unsetenv_others: true).first.lines(chomp: true)
      end

      #: (Sandbox::Overlay) -> Array[String]
      def install(overlay)
        @progress.step("Adding #{@name} for #{@launch.ruby}, outside the app")
        log = Sandbox::Log.new("#{@box.dir}.log")
        overlay.install(@box) do |env, arguments|
          log.mark
          command = [@launch.ruby.path, *arguments]
          env = @launch.plain_environment.merge(env)
          @workspace.spawn(command, env: env, dir: @box.root, log: log.path).wait
        end
        found = find(overlay)
        return found if found.any?

        raise Error.new("Could not install #{@name} for #{@launch.ruby}. " \
          "That needs a C compiler, and the network once.\n#{log.account}", code: :profiler_failed)
      end
    end
  end
end
