# frozen_string_literal: true

require "etc"
require "fileutils"
require "securerandom"

module Paceline
  module Subjects
    # What the variants of an app share: the workspace, the exported commits, and
    # one prepared template for each checkout, Ruby and set of gems.
    class AppWorkshop < Workshop
      attr_reader :confinement #: AppConfinement
      attr_reader :subjects #: Array[App]

      # Nil if the cache is turned off, or cannot be written to.
      attr_reader :cache #: Cache::Store?

      # What Paceline must not copy along with an app.
      attr_reader :leave_out #: Array[String]

      # @rbs @templates: Hash[Object, AppTemplate]
      # @rbs @started: Hash[Object, AppTemplate]
      # @rbs @copies: Cache::SpareCopies?
      # @rbs @secret: String
      # @rbs @source: Sandbox::Launch

      #: (Plan::Experiment, Sandbox::Workspace, Experiment::Progress, ?run_dir: String?) -> void
      def initialize(plan, workspace, progress, run_dir: nil)
        super
        @confinement = AppConfinement.new(workspace, plan.app)
        @templates = {}
        @started = {}
        @leave_out = [*plan.app.leave_out, workspace.dir, Sandbox::Workspace.cache, *run_dir]
        @cache = open_cache
        # Kept data may be encrypted with this secret, so it is kept too.
        @secret = cache&.secret(Cache::Store.key("secret", plan.app.dir)) || SecureRandom.hex(64)
        plan.secrets.add(@secret)
        @subjects = possible_launches.map { |variant, launch| subject(variant, launch) }
        @source = data_source
      end

      #: (Plan::Variant, ?Sandbox::Launch) -> App
      def subject(variant, launch = launch(variant.knobs))
        app = App.new(variant, launch, self, new_folder("v"))
        @copies&.give_to(app.box)
        app
      end

      # Templates are prepared side by side, except that the others wait for the source's data.
      #
      #: () -> void
      def prepare
        baseline = subjects.fetch(0)
        source = -> { template(@source, variant: (baseline.name if source?(baseline.launch))) }
        others = subjects.uniq { |app| app.launch.key }.reject { |app| source?(app.launch) }
        waiting = others.reject { |app| @templates.key?(app.launch.key) }
        side_by_side([source, *waiting.map { |app| -> { started(app.launch, app.name) } }])
        side_by_side(waiting.map { |app| -> { template(app.launch, variant: app.name) } })
        super
        share_boot_cache
      end

      # If this fails, `variant` is at fault, unless it was the data's source that failed.
      #
      #: (Sandbox::Launch, ?variant: String?) -> AppTemplate
      def template(launch, variant: nil)
        @templates[launch.key] ||= begin
          donor = template(@source) unless source?(launch)
          made = started(launch, variant)
          @started.delete(launch.key)
          Error.blame(variant, "prepare") { made.prepare_data(donor) }
          made
        end
      end

      #: (Experiment::Subject) -> void
      def discard(subject)
        return unless subject.launch.commit

        subject.discard
        @templates.delete(subject.launch.key)&.discard
        @exports.discard(subject.launch)
      end

      # The folders of all the code that takes part.
      #
      #: () -> Array[String]
      def checkouts = [@source, *subjects.map(&:launch)].map(&:dir).uniq

      #: () -> Array[[String, String]]
      def notes = super + confinement.notes + @templates.values.flat_map(&:notes).uniq

      private

      #: (Sandbox::Launch) -> bool
      def source?(launch) = launch.key == @source.key

      # A template whose code is prepared.
      #
      #: (Sandbox::Launch, String?) -> AppTemplate
      def started(launch, variant)
        @started[launch.key] ||= begin
          made = AppTemplate.new(self, launch, new_folder("t"))
          @copies&.give_to(made.box)
          Error.blame(variant, "prepare") { made.prepare_code }
          made
        end
      end

      #: (Array[^() -> AppTemplate]) -> void
      def side_by_side(jobs)
        jobs.each_slice(Etc.nprocessors) do |group|
          Experiment::Concurrently.each(group) { |job| job.call }
        end
      end

      # The source's steps have compiled the gems. All variants get that or none does, because
      # a boot that compiles leaves another heap behind.
      #
      #: () -> void
      def share_boot_cache
        compiled = template(@source).box.boot_cache
        return unless File.directory?(compiled)
        return unless subjects.all? { |app| app.launch.ruby.path == @source.ruby.path }

        subjects.each { |app| FileUtils.cp_r("#{compiled}/.", app.box.boot_cache) }
      end

      #: () -> Cache::Store?
      def open_cache
        store = Cache::Store.default
        return unless store.open

        copies = @copies = Cache::SpareCopies.new(store, plan.app.dir)
        workspace.at_close do
          copies.put_back
          store.trim
        end
        store
      end

      # All variants use the data of one: the app's own folder if it is among them, or else the
      # first. With refs it is always the working tree, because the data has its migrations.
      # Its rows are never multiplied, as each size is made from them.
      #
      #: () -> Sandbox::Launch
      def data_source
        own = subjects.select { |app| app.launch.dir == File.realpath(plan.app.dir) }
        chosen = own.find { |app| !app.launch.multiplied? } || own.first || subjects.fetch(0)
        return chosen.launch unless chosen.launch.commit || chosen.launch.multiplied?

        knobs = chosen.variant.knobs.grep_v(Knobs::Rows)
        launch(chosen.launch.commit ? knobs.grep_v(Knobs::Ref) : knobs)
      end

      #: (Array[Knobs::Knob]) -> Sandbox::Launch
      def launch(knobs)
        launch = Sandbox::Launch.new(File.realpath(plan.app.dir), environment)
        launch.command = plan.app.command
        launch.install_gems = plan.app.install_gems
        @exports.arrange(launch, knobs)
        check(launch)
        launch
      end

      #: (Sandbox::Launch) -> void
      def check(launch)
        unless File.file?(File.join(launch.dir, "config.ru"))
          raise InputError.new("#{launch.label} has no config.ru, so it is no Rails or Rack app.",
            code: :not_an_app, remedy: "Name the app's folder, or run this inside it.")
        end
        return if launch.ruby.engine == "ruby"

        raise InputError.new("#{launch.ruby.path} is #{launch.ruby.engine}, " \
          "and Paceline's probe works only in apps on CRuby.", code: :unsupported,
          remedy: "Use a CRuby.")
      end

      #: () -> Hash[String, String]
      def environment
        name = plan.app.rails_env
        defaults = {
          "SECRET_KEY_BASE" => @secret, "RAILS_SERVE_STATIC_FILES" => "1", "LANG" => "C.UTF-8"
        }
        user_env = Sandbox::Launch.user_env.except("SECRET_KEY_BASE_DUMMY", "PIDFILE")
        defaults.merge(user_env).merge(
          "RAILS_ENV" => name, "RACK_ENV" => name, "APP_ENV" => name, "DISABLE_SPRING" => "1",
          "PACELINE_CONFIG_DIR" => plan.app.config_dir
        )
      end
    end
  end
end
