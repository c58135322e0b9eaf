# frozen_string_literal: true

module Paceline
  module Subjects
    # One checkout of an app, copied and made ready once for one Ruby and one set
    # of gems: its bundle, its assets and its data. Each variant's box is reset to it.
    class AppTemplate
      SCRIPTS = File.join(Sandbox::Launch::PROBE, "scripts")

      # `setup:` may change the schema, the gems and the assets, but each checkout keeps its own.
      CODE = %r{
        \A(db/.*(schema\.rb|structure\.sql) | Gemfile[^/]* | gems\.locked |
        (public/(assets|packs|vite)|app/assets/builds)/.*)\z
      }x

      # A shell changes these by itself. Steps do not get them, as each change would repeat a step.
      SHELL_VARIABLES = %w[_ OLDPWD SHLVL].freeze #: Array[String]

      attr_reader :box #: Sandbox::Box
      attr_reader :launch #: Sandbox::Launch
      attr_reader :notes #: Array[[String, String]]

      # The files in the app's folder that belong to its data.
      attr_reader :data_files #: Array[String]

      # @rbs @workshop: AppWorkshop
      # @rbs @app: Plan::App
      # @rbs @survey: Hash[String, untyped]
      # @rbs @bundle: AppBundle
      # @rbs @data: AppData?
      # @rbs @steps: Cache::Steps?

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

      # The first half of preparing, which needs no data.
      #
      #: () -> void
      def prepare_code
        @workshop.progress.step("Copying #{launch.label}")
        box.fill(@workshop.leave_out, beside: @app.beside)
        launch.early_patch&.apply(box.root)
        @bundle.install
        @survey = inquire("Loading the app's configuration", "survey")
      end

      # The second half. With a `donor`, it takes that template's data, and imports none.
      #
      #: (AppTemplate?) -> void
      def prepare_data(donor)
        @data = AppData.new(@workshop, self, @survey.fetch("databases"), donor&.data)
        donor ? adopt_data(donor) : data.import
        Rollback.new(self, @workshop.checkouts).run if databases?
        tasks = databases? ? data.tasks(new: !donor) : [] #: Array[String]
        AppBuild.new(self, @app, assets: !!@survey["assets"]).run(tasks)
        set_up unless donor
        database = launch.database
        data_for("database").move_to(database) if database
        data_for("rows").multiply(launch.rows) if launch.multiplied?
        data.seal
      end

      #: () -> AppData
      def data = @data || raise("#{launch.label} has no data yet")

      #: () -> void
      def discard
        data.drop(box)
        box.remove
      end

      # The environment of a process in `place`, which is this template's box or a copy.
      #
      #: (Sandbox::Launch, Sandbox::Box, Sandbox::Channel, ?Hash[String, untyped],
      #    ?services: Stores::Services?) -> Hash[String, String]
      def environment(launch, place, channel, probe = {}, services: nil)
        settings = launch.probe.merge(
          {"box" => place.dir, "rails_env" => @app.rails_env, "allow_hosts" => @app.allow_hosts},
          {"warden" => @workshop.confinement.connections?},
          @data&.probe(place).to_h, services&.probe.to_h, probe
        )
        stores = Stores::Variables.of(settings.fetch("databases", []), launch.env)
        folders = {"PWD" => place.root, "TMPDIR" => @workshop.workspace.short_path(place.tmp)}
        {"BOOTSNAP_CACHE_DIR" => place.boot_cache}.merge(
          launch.environment(channel.configure(settings)), @bundle.env(place),
          stores, services&.variables.to_h, folders
        )
      end

      # Starts the processes in `place`. Call `environment` first, as that sets the channel up.
      #
      #: (Sandbox::Box, Sandbox::Channel) -> Sandbox::Confinement
      def confinement(place, channel)
        settings = channel.read("settings")
        ports = [*settings["port"], *settings["services"].to_h.values]
        own = ports.map { |port| "127.0.0.1:#{port}" } + @data&.reachable.to_a
        @workshop.confinement.for(place, channel, own: own,
          originals: originals, online: !!settings["online"])
      end

      # The addresses of the user's own database servers, as far as they are known yet.
      #
      #: () -> Array[String]
      def originals = @data&.originals || AppData.declared_originals(@app, launch)

      # Runs one of the probe's scripts in the copy, and returns the JSON that it published.
      #
      #: (String, String, *String, ?online: bool) -> untyped
      def inquire(what, script, *arguments, online: false)
        command = [launch.ruby.path, File.join(SCRIPTS, "#{script}.rb"), *arguments]
        run(what, command, online: online, answer: script)
      end

      # Runs a command in the copy, unless the cache has its result. Returns what it published
      # under the name `answer`. A build is `online`. Any other command that has the data may
      # write the time into it, as seeds and migrations do, so its result ages.
      #
      #: (String, Array[String], ?online: bool, ?answer: String?) -> untyped
      def run(what, command, online: false, answer: nil)
        dated = !online && !@data.nil?
        result = steps.run(describe(command, online), dated: dated) do |tracer|
          @workshop.progress.step(what)
          channel = execute(what, tracer + command, online)
          events = channel.events
          published = channel.read(answer) if answer
          found = {"answer" => published, "notes" => Refusals.new(events).notes}
          Cache::Steps::Result.new(found, !events.key?("reached"))
        end
        notes.concat(result.fetch("notes"))
        result.fetch("answer")
      end

      # A step can be kept only where Paceline sees whether it has connected to a server.
      #
      #: () -> Cache::Steps
      def steps
        @steps ||= begin
          store = @workshop.cache if @workshop.confinement.connections?
          checkout = "#{@app.dir} #{launch.commit || launch.dir}"
          Cache::Steps.new(store, @workshop.workspace, box, checkout)
        end
      end

      private

      # All that a command is given besides files. Nil if it is bound to use a database server.
      #
      #: (Array[String], bool) -> Array[top]?
      def describe(command, online)
        return if !online && @data&.engines&.servers&.any?

        variables = launch.environment("").merge(@bundle.env(box)).except(*SHELL_VARIABLES)
        variables = variables.except("PWD", "TMPDIR")
        limits = [online, @app.allow_hosts, @app.allow_writes, originals]
        services = Stores::Services.wanted(@workshop.workspace, box, launch.env).map(&:name)
        [command, box.root, variables.sort, launch.probe, limits, services, @data&.description]
      end

      # Rails' check against changing a production database is off, because this is a copy.
      #
      #: (String, Array[String], bool) -> Sandbox::Channel
      def execute(what, command, online)
        channel = Sandbox::Channel.new("#{box.dir}.probe")
        services = Stores::Services.new(@workshop.workspace, box, launch.env)
        probe = {"online" => online, "preparing" => true}
        env = environment(launch, box, channel, probe, services: services)
        env = env.except(*SHELL_VARIABLES).merge("DISABLE_DATABASE_ENVIRONMENT_CHECK" => "1")
        env.merge!(AppConfinement.caches) if online
        log = File.join(channel.folder, "log")
        child = confinement(box, channel).spawn(command, env: env, dir: box.root, log: log)
        succeeded = child.wait
        services.stop
        refusals = Refusals.new(channel.events)
        refusals.check
        return channel if succeeded

        problem = channel.read("problem")
        raise told(problem) if problem

        message = "#{what} failed for #{launch.label}. #{refusals.hint}#{child.log.account}"
        raise Error.new(message, code: :setup_failed, logged_exception: child.log.exception)
      end

      # The error for a script that has said why it failed.
      #
      #: (Sandbox::Channel::message) -> Error
      def told(problem)
        code = problem.fetch("code").to_sym
        typed = problem["typed"]
        return Error.new(problem["message"], code: code, remedy: problem["remedy"]) unless typed

        hint = Spelling.hint(typed, problem.fetch("valid"))
        InputError.new(problem["message"], code: code, remedy: hint)
      end

      # The files in the app's folder that the block made or changed.
      #
      #: () { () -> void } -> Array[String]
      def changed_files
        before = stamps
        yield
        stamps.reject { |path, stamp| before[path] == stamp }.keys
      end

      #: () -> bool
      def databases? = !!@survey["rails"] && data.any?

      #: (AppTemplate) -> void
      def adopt_data(donor)
        data.adopt(donor.box)
        box.layer.reset_to(donor.box.layer)
        FileUtils.cp_r(donor.box.tmp, box.dir, preserve: true, remove_destination: true)
        files = Sandbox::Listing.new(donor.box.root, verbatim: true)
        Sandbox::Mirror.new(files, box.root).copy(donor.data_files)
      end

      #: (String) -> AppData
      def data_for(knob)
        return data if databases?

        raise InputError.new("The `#{knob}` knob needs an app that uses Active Record, " \
          "and #{launch.label} has no database.", code: :bad_usage)
      end

      #: () -> void
      def set_up
        command = @app.setup
        made = changed_files do
          run("Running `setup:`", ["/bin/sh", "-c", command]) if command
        end
        @data_files = (made | stamps.keys.grep(%r{\Astorage/})).grep_v(CODE)
      end

      #: () -> Hash[String, Time]
      def stamps
        Sandbox::Listing.new(box.root, verbatim: true).entries
          .select { |_, (_, stat)| stat.file? }.transform_values { |_, stat| stat.mtime }
      end
    end
  end
end
