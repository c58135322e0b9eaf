# frozen_string_literal: true

module Paceline
  module Subjects
    # Runs a template's `build:` and compiles its assets.
    class AppBuild
      MANIFESTS = %w[
        public/assets/.manifest.json public/assets/.sprockets-manifest-*.json
        public/packs/manifest.json public/vite/.vite/manifest.json
      ].freeze #: Array[String]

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
        return rake(tasks) unless @assets || @app.build

        @box.own_packages(["node_modules"])
        command = @app.build
        @template.run("Running `build:`", ["/bin/sh", "-c", command], online: true) if command
        rake(tasks)
        rake(["assets:precompile"], online: true) if @assets
      end

      private

      #: (Array[String], ?online: bool) -> void
      def rake(tasks, online: false)
        return if tasks.empty?

        names = tasks.map { |task| task[/\A[^|]*/] }.join(", ")
        @template.inquire("Preparing the app (#{names})", "tasks", *tasks, online: online)
      end
    end
  end
end
