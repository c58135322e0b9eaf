# frozen_string_literal: true

require "fileutils"

module Paceline
  module Subjects
    # One checkout of an app, copied and made ready once for one Ruby and one set
    # of gems: its bundle, its assets and its data. Each variant's box is reset to it.
    class AppTemplate
      SCRIPTS = File.join(Sandbox::Launch::PROBE, "scripts")

      attr_reader :box #: Sandbox::Box
      attr_reader :launch #: Sandbox::Launch
      attr_reader :data #: Sandbox::DataCopy?
      attr_reader :notes #: Array[[String, String]]

      # The files in the app's folder that belong to its data.
      attr_reader :data_files #: Array[String]

      # @rbs @workshop: AppWorkshop
      # @rbs @app: Plan::App
      # @rbs @survey: Hash[String, untyped]
      # @rbs @bundle: AppBundle

      #: (AppWorkshop, Sandbox::Launch, String) -> void
      def initialize(workshop, launch, dir)
        @workshop = workshop
        @app = workshop.plan.app
        @launch = launch
        @box = Sandbox::Box.new(dir, launch.dir)
        @bundle = AppBundle.new(workshop, self)
        @notes = []
        @data_files = []
      end

      # With a `donor`, the data is that template's.
      #
      #: (AppTemplate?) -> void
      def prepare(donor)
        @workshop.progress.step("Copying #{launch.label}")
        box.fill(@workshop.leave_out)
        @bundle.install
        @survey = inquire("Loading the app's configuration", "survey")
        donor ? adopt_data(donor) : copy_data
        Rollback.new(self, @workshop.checkouts).run if databases?
        AppBuild.new(self, @app, assets: !!@survey["assets"]).run(database_tasks(donor ? [] : data&.empty.to_a))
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
          .merge(launch.environment(channel.configure(settings)), @bundle.env(place), {"PWD" => place.root})
      end

      # Runs one of the probe's scripts in the copy, and gives what it published under its own name.
      #
      #: (String, String, *String) -> untyped
      def inquire(what, script, *arguments)
        run(what, [launch.ruby.path, File.join(SCRIPTS, "#{script}.rb"), *arguments]).read(script)
      end

      # Runs a command in the copy, under the probe. Rails' check against changing a
      # production database has nothing to protect there.
      #
      #: (String, Array[String]) -> Sandbox::Channel
      def run(what, command)
        @workshop.progress.step(what)
        channel = Sandbox::Channel.new("#{box.dir}.probe")
        env = environment(launch, box, channel).merge("DISABLE_DATABASE_ENVIRONMENT_CHECK" => "1")
        child = @workshop.workspace.spawn(command, env: env, dir: box.root, log: File.join(channel.folder, "log"))
        succeeded = child.wait
        refusals = Refusals.new(channel.events).tap(&:check)
        raise Error, "#{what} failed for #{launch.label}. #{refusals.hint}#{child.log.account}" unless succeeded

        notes.concat(refusals.notes)
        channel
      end

      # The files in the app's folder that the block made or changed.
      #
      #: () { () -> void } -> Array[String]
      def changed_files
        before = stamps
        yield
        stamps.reject { |path, stamp| before[path] == stamp }.keys
      end

      private

      #: () -> bool
      def databases? = !!@survey["rails"] && data&.plan(box.data).to_a.any?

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
      end

      # `empty` names the databases that need their schema.
      #
      #: (Array[String]) -> Array[String]
      def database_tasks(empty)
        return [] unless databases?

        tasks = empty.filter_map { |name| schema_task(name) }
        Dir.glob("db/migrate/*.rb", base: box.root).any? ? tasks + ["db:migrate"] : tasks
      end

      #: (String) -> String?
      def schema_task(name)
        first = data&.plan(box.data)&.first&.fetch("name") == name
        files = Dir.glob("db/#{first ? "{,#{name}_}" : "#{name}_"}{schema.rb,structure.sql}", base: box.root)
        "db:schema:load:#{name}#{"|db:schema:load" if first}" if files.any?
      end

      #: () -> void
      def set_up
        made = changed_files { @app.setup&.then { |command| run("Running `setup:`", ["/bin/sh", "-c", command]) } }
        @data_files = (made | stamps.keys.grep(%r{\Astorage/})).grep_v(%r{\Adb/.*(schema\.rb|structure\.sql)\z})
      end

      #: () -> Hash[String, Time]
      def stamps
        Sandbox::Listing.new(box.root, verbatim: true).entries
          .select { |_, (_, stat)| stat.file? }.transform_values { |_, stat| stat.mtime }
      end
    end
  end
end
