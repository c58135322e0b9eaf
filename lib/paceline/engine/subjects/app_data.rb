# frozen_string_literal: true

require "fileutils"

module Paceline
  module Subjects
    # A template's databases, and the copies of them that its variants get.
    class AppData
      # The copies on the engine that the data came from.
      attr_reader :native #: Stores::Copies
      attr_reader :engines #: Stores::Engines

      # By table, its rows before and after they were multiplied.
      attr_reader :rows #: Hash[String, Array[Integer]]

      # @rbs @room_mb: Integer?
      # @rbs @workshop: AppWorkshop
      # @rbs @template: AppTemplate
      # @rbs @app: Plan::App
      # @rbs @configs: Array[Stores::Config]
      # @rbs @copies: Stores::Copies
      # @rbs @sources: Stores::Copies?

      # The addresses of the user's database servers that are known before the app's code runs.
      #
      #: (Plan::App, Sandbox::Launch) -> Array[String]
      def self.declared_originals(app, launch)
        Stores::Addresses.declared(launch.dir, launch.env, [app.database, launch.database])
      end

      # `survey` holds the app's configurations. With a `donor`, the data is that template's.
      #
      #: (AppWorkshop, AppTemplate, Array[Hash[String, untyped]], AppData?) -> void
      def initialize(workshop, template, survey, donor)
        @workshop = workshop
        @template = template
        @app = workshop.plan.app
        @configs = survey.map do |found|
          Stores::Config.new(found.fetch("env"), found.fetch("name"), found.fetch("values"))
        end
        @rows = {}
        @engines = donor&.engines || new_engines
        @copies = @native = donor&.native || choose
      end

      #: () -> Sandbox::Box
      def box = @template.box

      #: () -> bool
      def any? = !native.primary.nil?

      # Copies the originals.
      #
      #: () -> void
      def import
        native.make(box) do |engine, config, place|
          import = Stores::Import.new(engine, config, @app, @workshop.subjects.size)
          import.run(place, @workshop.progress)
        end
        environments = ["development", "test", @app.rails_env]
        usual = @configs.select { |config| environments.include?(config.env) }
        usual.each { |config| engines.sqlite.drop_from_box(config) if config.engine == :sqlite }
      end

      #: (Sandbox::Box) -> void
      def adopt(donor)
        FileUtils.cp_r(Dir.glob("#{donor.dir}/{data,outside}"), box.dir, preserve: true)
        native.duplicate(donor, box)
      end

      # The Rake tasks that update the schema. With `new`, empty databases get their schema.
      #
      #: (new: bool) -> Array[String]
      def tasks(new:)
        tasks = @copies.empty.filter_map { |name| schema_task(name) if new }
        Dir.glob("db/migrate/**/*.rb", base: box.root).any? ? tasks + ["db:migrate"] : tasks
      end

      # Sets the `database` knob. On another engine or server, the app's schema is loaded,
      # and then the rows are moved.
      #
      #: (String) -> void
      def move_to(wanted)
        target = server(wanted)
        return @copies = native.with_driver(target) if same_server?(target)

        @copies = native.beside(target)
        @copies.make(box) { nil }
        @sources = native
        @template.inquire("Loading the schema for #{target.adapter}", "tasks", *tasks(new: true))
        @template.inquire("Moving the data to #{target.adapter}", "transfer")
        @sources = nil
      end

      # Sets the `rows` knobs. The factors are in the step's command, and so in its cache key.
      #
      #: (Hash[String, Integer]) -> void
      def multiply(factors)
        @room_mb = room_mb
        @rows = @template.inquire("Multiplying the rows", "rows", *factors.sort.flatten.map(&:to_s))
        kept = @rows.select { |_, (before, after)| before == after }.keys
        return if kept.empty?

        @template.notes << ["rows_kept", "These look like lookup tables, and were not multiplied: " \
          "#{kept.join(", ")}. To multiply one, give it a factor of its own, as rows.#{kept.first}."]
      end

      #: () -> void
      def seal
        @copies.seal(box, read_only: read_only?)
        check
        @template.notes.concat(@copies.servers.flat_map(&:notes))
      end

      # Fails if a database server has crashed, or if the relay has refused something.
      #
      #: () -> void
      def check
        failure = engines.servers.filter_map(&:failure).first
        raise Error.new(failure, code: :database_failed) if failure
      end

      # The CPU meters of the copies' servers that are on this machine.
      #
      #: () -> Array[Stores::CpuMeter]
      def meters = @copies.servers.filter_map(&:meter)

      # Makes a variant's box and its databases like the template's again.
      #
      #: (Sandbox::Box) -> void
      def reset(place)
        shared = plan(place).select { |entry| entry["shared"] }
        files = shared.map { |entry| File.basename(entry.dig("settings", "database")) }
        place.reset_to(box, except: files.map { |file| "data/#{file}*" })
        @copies.duplicate(box, place, shared: read_only?)
      end

      # Fails if the variants together may open more connections than a server has.
      #
      #: (String, Integer?, Integer?) -> void
      def reserve(variant, workers, threads)
        settings = @workshop.plan.settings
        busy = [threads || 1, *(settings.users unless settings.rate)].min.to_i
        @copies.reserve(variant, [workers.to_i, 1].max * busy + @app.processes.size)
      end

      # A variant that is not running holds no connections.
      #
      #: (String) -> void
      def release(variant) = @copies.release(variant)

      #: (Sandbox::Box) -> void
      def drop(place) = @copies.drop(place)

      # Settings for the probe in a box.
      #
      #: (Sandbox::Box) -> Sandbox::Channel::message
      def probe(place)
        plans = plan(place)
        passwords = plans.filter_map { |entry| entry.dig("settings", "password") }
        passwords.each { |password| @workshop.plan.secrets.add(password) }
        {"databases" => plans, "sources" => @sources&.plan(box).to_a, "room_mb" => @room_mb}
      end

      # The copies as the app sees them, without the addresses that a server has only in this run.
      #
      #: () -> Array[Stores::Engines::plan]
      def description
        plan(box).map do |entry|
          settings = entry.fetch("settings")
          on_server = Stores::Config.new("", "", settings).engine != :sqlite
          on_server ? entry.except("options").merge("settings" => settings.slice("adapter")) : entry
        end
      end

      # The paths of the sockets at which the copies are reached.
      #
      #: () -> Array[String]
      def reachable
        sockets = engines.servers.filter_map(&:socket)
        sockets | sockets.map { |path| File.realpath(path) }
      end

      # The addresses of the user's own database servers, which nothing may reach.
      # Each is a `host:port` or a socket's path.
      #
      #: () -> Array[String]
      def originals
        launch = @template.launch
        surveyed = @configs.flat_map { |config| Stores::Addresses.of(config, launch.env) }
        AppData.declared_originals(@app, launch) | surveyed | engines.servers.flat_map(&:addresses)
      end

      private

      #: () -> Stores::Engines
      def new_engines
        secrets = @workshop.plan.secrets
        Stores::Engines.new(box, @workshop.workspace, @template.launch.env, @app, secrets)
      end

      #: (Stores::Config) -> bool
      def same_server?(target)
        own = native.primary
        return false unless own && own.engine == target.engine

        engines.of(own).equal?(engines.of(target))
      end

      # The disk that one copy may take, if that can be seen. Beside the template and a variant's
      # copy, there is a spare copy or a server's log.
      #
      #: () -> Integer?
      def room_mb
        folders = @copies.servers.any? ? @copies.servers.filter_map(&:folder) : [box.dir]
        free = folders.filter_map { |folder| Disk.free_mb(folder) }.min
        free && free / (2 + @workshop.subjects.count { |app| app.launch.multiplied? })
      end

      #: () -> bool
      def read_only? = @app.copies == "read_only"

      #: (Sandbox::Box) -> Array[Stores::Engines::plan]
      def plan(place) = @copies.plan(place, shared: (box if read_only? && !place.equal?(box)))

      #: () -> Stores::Copies
      def choose
        # Tests get no other data than their own, and may well begin with none.
        configs = @app.for_tests ? @configs.select { |config| config.env == "test" } : @configs
        choice = Stores::Choice.new(configs, @app, engines)
        @template.notes.concat(choice.notes) unless @app.for_tests
        Stores::Copies.new(choice.configs, engines)
      end

      # A driver's name alone means the server that the data is on, or one that
      # database.yml names, or else the one that the engine's client finds by itself.
      #
      #: (String) -> Stores::Config
      def server(wanted)
        return Stores::Config.from_url(wanted, "new", "primary") if wanted.include?(":")

        driver = Stores::Config.new("new", "primary", {"adapter" => wanted})
        development = @configs.select { |config| config.env == "development" }
        known = [native.primary, *development, *@configs].compact
        driver.with(known.find { |config| config.engine == driver.engine }&.connection.to_h)
      end

      # A structure.sql works on only one engine, so it is not used when the data is moved.
      #
      #: (String) -> String?
      def schema_task(name)
        prefix = (@copies.primary&.name == name) ? "{,#{name}_}" : "#{name}_"
        schema = @sources ? "schema.rb" : "{schema.rb,structure.sql}"
        files = Dir.glob("db/#{prefix}#{schema}", base: box.root)
        ["db:schema:load:#{name}", *files].join("|") if files.any?
      end
    end
  end
end
