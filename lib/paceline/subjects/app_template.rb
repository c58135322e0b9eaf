# frozen_string_literal: true

require "fileutils"

module Paceline
  module Subjects
    # One checkout of an app, copied and made ready once: its gems, its assets and
    # its data. Each variant's box is reset to it.
    class AppTemplate
      SCRIPTS = File.join(Sandbox::Launch::PROBE, "scripts")
      MANIFESTS = "public/{assets/.manifest.json,assets/.sprockets-manifest-*.json,packs/manifest.json,vite/.vite/manifest.json}"

      attr_reader :box #: Sandbox::Box
      attr_reader :data #: Sandbox::DataCopy?
      attr_reader :notes #: Array[[String, String]]

      # The files in the app's folder that belong to its data.
      attr_reader :data_files #: Array[String]

      # @rbs @workshop: AppWorkshop
      # @rbs @app: Plan::App
      # @rbs @launch: Sandbox::Launch
      # @rbs @survey: Hash[String, untyped]
      # @rbs @overlay: Sandbox::Overlay
      # @rbs @log: Sandbox::Log

      #: (AppWorkshop, Sandbox::Launch, String) -> void
      def initialize(workshop, launch, dir)
        @workshop = workshop
        @app = workshop.plan.app
        @launch = launch
        @box = Sandbox::Box.new(dir, launch.dir)
        @overlay = overlay([], {"gems" => []})
        @notes = []
        @data_files = []
      end

      # With a `donor`, the data is that template's.
      #
      #: (AppTemplate?) -> void
      def prepare(donor)
        @workshop.progress.step("Copying #{box.origin}")
        box.fill(@workshop.leave_out)
        survey
        donor ? adopt_data(donor) : copy_data
        add_server
        build(donor ? [] : data&.empty.to_a)
        set_up unless donor
      end

      # The environment of a process in `place`, which is this template's box or a copy.
      #
      #: (Sandbox::Launch, Sandbox::Box, Sandbox::Channel, ?Hash[String, untyped]) -> Hash[String, String]
      def environment(launch, place, channel, probe = {})
        settings = launch.probe.merge(
          {"box" => place.dir, "rails_env" => @app.rails_env, "allow_hosts" => @app.allow_hosts,
           "databases" => data&.plan(place.data).to_a},
          probe
        )
        {"BOOTSNAP_CACHE_DIR" => "#{place.dir}.bootsnap"}
          .merge(launch.environment(channel.configure(settings)), @overlay.env(place), {"PWD" => place.root})
      end

      # Runs one of the probe's scripts in the copy, and gives what it published under its own name.
      #
      #: (String, String, *String) -> untyped
      def inquire(what, script, *arguments) = run!(what, ruby("#{script}.rb", *arguments)).read(script)

      #: () -> Array[String]
      def migrations = Dir.glob("db/migrate/*.rb", base: box.root).map { |path| File.basename(path) }

      private

      #: (Array[String], Hash[String, untyped]) -> Sandbox::Overlay
      def overlay(gems, survey) = Sandbox::Overlay.new(gems, survey, Sandbox::Overlay.gemfile(@launch.dir), @launch.ruby)

      #: () -> void
      def survey
        @survey = inquire("Loading the app's configuration", "survey")
      rescue Error => error
        raise unless error.message.match?(/Bundler::|bundle install/)

        raise Error, "#{error.message}\nRun `bundle install` in #{box.origin}, with #{@launch.ruby}."
      end

      #: () -> void
      def copy_data
        @data = Sandbox::DataCopy.new(@survey.fetch("databases"), @app, box).tap do |copy|
          copy.copy
          copy.note&.then { |note| notes << note }
        end
      end

      #: (AppTemplate) -> void
      def adopt_data(donor)
        @data = donor.data
        FileUtils.cp_r(Dir.glob("#{donor.box.dir}/{data,outside}"), box.dir, preserve: true)
        Sandbox::Mirror.new(Sandbox::Listing.new(donor.box.root, verbatim: true), box.root).copy(donor.data_files)
        ahead = donor.migrations - migrations
        return if ahead.empty?

        notes << ["schema_ahead", "#{box.origin} ran on data that has migrations it lacks (#{ahead.first(3).join(", ")}), " \
          "so their effect is not measured. To measure it, run from the checkout that lacks them."]
      end

      #: () -> void
      def add_server
        wanted = overlay(Servers::Puma::GEMS, @survey)
        installed = wanted.install(box) do |env, arguments|
          @workshop.progress.step("Adding #{wanted}, outside the app's Gemfile")
          run([@launch.ruby.path, *arguments], @launch.env.except("RUBYOPT").merge(env))
        end
        unless installed
          raise Error, "Could not install #{wanted} for the app. Add it to the app's Gemfile, or mend this.\n#{@log.account}"
        end

        @overlay = wanted
      end

      # `empty` names the databases that need their schema.
      #
      #: (Array[String]) -> void
      def build(empty)
        assets = @survey["assets"] && Dir.glob(MANIFESTS, File::FNM_DOTMATCH, base: box.root).empty?
        box.own_packages if assets || @app.build
        @app.build&.then { |command| run!("Running `build:`", ["/bin/sh", "-c", command]) }
        tasks = empty.filter_map { |name| schema_task(name) }
        tasks << "db:migrate" if migrations.any? && data&.plan(box.data)&.any?
        tasks << "assets:precompile" if assets
        if @survey["rails"] && tasks.any?
          run!("Preparing the app (#{tasks.map { |task| task[/\A[^|]*/] }.join(", ")})", ruby("tasks.rb", *tasks))
        end
      end

      #: (String) -> String?
      def schema_task(name)
        first = data&.plan(box.data)&.first&.fetch("name") == name
        files = Dir.glob("db/#{first ? "{,#{name}_}" : "#{name}_"}{schema.rb,structure.sql}", base: box.root)
        "db:schema:load:#{name}#{"|db:schema:load" if first}" if files.any?
      end

      #: () -> void
      def set_up
        before = stamps
        @app.setup&.then { |command| run!("Running `setup:`", ["/bin/sh", "-c", command]) }
        @data_files = stamps.reject { |path, stamp| before[path] == stamp && !path.start_with?("storage/") }.keys
      end

      #: () -> Hash[String, Time]
      def stamps
        Sandbox::Listing.new(box.root, verbatim: true).entries
          .select { |_, (_, stat)| stat.file? }.transform_values { |_, stat| stat.mtime }
      end

      #: (String, *String) -> Array[String]
      def ruby(script, *arguments) = [@launch.ruby.path, File.join(SCRIPTS, script), *arguments]

      # Runs a command under the probe. Rails' check against changing a production
      # database has nothing to protect in a copy.
      #
      #: (String, Array[String]) -> Sandbox::Channel
      def run!(what, command)
        @workshop.progress.step(what)
        channel = Sandbox::Channel.new("#{box.dir}.probe")
        succeeded = run(command, environment(@launch, box, channel).merge("DISABLE_DATABASE_ENVIRONMENT_CHECK" => "1"))
        Refusals.new(channel.events).then do |refusals|
          refusals.check
          raise Error, "#{what} failed for #{box.origin}. #{refusals.hint}#{@log.account}" unless succeeded

          notes.concat(refusals.notes)
        end
        channel
      end

      #: (Array[String], Hash[String, String]) -> bool
      def run(command, env)
        FileUtils.rm_f("#{box.dir}.log")
        child = @workshop.workspace.spawn(command, env: env, dir: box.root, log: "#{box.dir}.log")
        @log = child.log
        child.wait
      end
    end
  end
end
