# frozen_string_literal: true

require "fileutils"

module Paceline
  module Subjects
    # Runs a template's `build:` and compiles its assets. What that makes for a git
    # commit cannot change, so it is kept for later runs, with its node_modules.
    class AppBuild
      MANIFESTS = %w[
        public/assets/.manifest.json public/assets/.sprockets-manifest-*.json
        public/packs/manifest.json public/vite/.vite/manifest.json
      ].freeze #: Array[String]

      # Other tasks write to these folders during the build.
      NOT_BUILT = %r{\A(db|log|storage|tmp)/}

      # @rbs @template: AppTemplate
      # @rbs @box: Sandbox::Box
      # @rbs @app: Plan::App
      # @rbs @assets: bool

      # `assets` is whether the app has an asset pipeline.
      #
      #: (AppTemplate, Plan::App, assets: bool) -> void
      def initialize(template, app, assets:)
        @template = template
        @box = template.box
        @app = app
        @assets = assets && Dir.glob(MANIFESTS, File::FNM_DOTMATCH, base: @box.root).empty?
      end

      # Other Rake tasks, such as migrations, run after `build:` and before the assets.
      # They have a boot of their own, as they must not get the network.
      #
      #: (Array[String]) -> void
      def run(tasks)
        cache = cache_dir
        return rake(tasks) unless @assets || @app.build
        return build(tasks) unless cache
        return keep(@template.changed_files { build(tasks) }, cache) unless File.directory?(cache)

        restore(cache)
        rake(tasks)
      end

      private

      #: (Array[String]) -> void
      def build(tasks)
        @box.own_packages(["node_modules"])
        command = @app.build
        @template.run("Running `build:`", ["/bin/sh", "-c", command], online: true) if command
        rake(tasks)
        rake(["assets:precompile"], online: true) if @assets
      end

      #: (Array[String], ?online: bool) -> void
      def rake(tasks, online: false)
        return if tasks.empty?

        names = tasks.map { |task| task[/\A[^|]*/] }.join(", ")
        @template.inquire("Preparing the app (#{names})", "tasks", *tasks, online: online)
      end

      # Nil if the result could change: for the working tree, or with a gem from a local path.
      #
      #: () -> String?
      def cache_dir
        launch = @template.launch
        commit = launch.commit
        return if commit.nil? || launch.pins.values.any?(%r{\A/})

        key = Seed.derive(@app.dir, launch.ruby.key, launch.pins.inspect,
          launch.own_variables.inspect, @app.build.to_s, @app.rails_env)
        File.join(Sandbox::Workspace.cache, "builds", "#{commit}-#{key.to_s(36)}")
      end

      # The folder appears whole or not at all, also when two runs build at once.
      # A build that may have left files outside the app is done again each time.
      #
      #: (Array[String], String) -> void
      def keep(files, cache)
        return unless @box.layer.empty?

        part = "#{cache}.#{Process.pid}"
        FileUtils.mkdir_p(part, mode: 0o700)
        built = Sandbox::Listing.new(@box.root, verbatim: true)
        Sandbox::Mirror.new(built, part).copy(files.grep_v(NOT_BUILT))
        packages = File.join(@box.root, "node_modules")
        FileUtils.cp_r(packages, part, preserve: true) if File.directory?(packages)
        File.rename(part, cache)
      rescue Errno::ENOTEMPTY
        FileUtils.rm_rf(part.to_s)
      end

      #: (String) -> void
      def restore(cache)
        built = Sandbox::Listing.new(cache, verbatim: true)
        Sandbox::Mirror.new(built, @box.root).copy(built.entries.keys)
        built.links.each do |relative, target|
          FileUtils.rm_f(File.join(@box.root, relative))
          File.symlink(target, File.join(@box.root, relative))
        end
      end
    end
  end
end
