# frozen_string_literal: true

require "securerandom"

module Paceline
  module Subjects
    # What the variants of an app share: the workspace, the exported commits, and
    # one prepared template for each checkout, Ruby and set of gems.
    class AppWorkshop
      attr_reader :plan #: Plan::Experiment
      attr_reader :workspace #: Sandbox::Workspace
      attr_reader :progress #: Experiment::Progress
      attr_reader :confinement #: AppConfinement

      # One for each variant that is possible.
      attr_reader :subjects #: Array[App]

      # What Paceline must not copy along with an app.
      attr_reader :leave_out #: Array[String]

      # @rbs @templates: Hash[Array[untyped], AppTemplate]
      # @rbs @exports: Sandbox::Exports
      # @rbs @possible: Possible
      # @rbs @secret: String
      # @rbs @made: Integer
      # @rbs @prepared: Integer
      # @rbs @source: Sandbox::Launch

      #: (Plan::Experiment, Sandbox::Workspace, Experiment::Progress, ?run_dir: String?) -> void
      def initialize(plan, workspace, progress, run_dir: nil)
        @plan = plan
        @workspace = workspace
        @progress = progress
        @confinement = AppConfinement.new(workspace, plan.app)
        @templates = {}
        @exports = Sandbox::Exports.new(workspace)
        @leave_out = [*plan.app.leave_out, workspace.dir, *run_dir]
        @secret = SecureRandom.hex(64).tap { |secret| plan.secrets.add(secret) }
        @made = @prepared = 0
        @possible = Possible.new(plan.variants.to_h { |variant| [variant, launch(variant.knobs)] }, progress)
        @subjects = @possible.kept.map { |variant, launch| subject(variant, launch) }
        @source = data_source
      end

      # One more variant, for a search that does not know them all at its start.
      #
      #: (Plan::Variant, ?Sandbox::Launch) -> App
      def subject(variant, launch = launch(variant.knobs)) = App.new(variant, launch, self, format("v%04d", @made += 1))

      #: (Sandbox::Launch) -> AppTemplate
      def template(launch)
        @templates[launch.key] ||= begin
          donor = template(@source) unless launch.key == @source.key
          dir = File.join(workspace.dir, format("t%04d", @prepared += 1))
          AppTemplate.new(self, launch, dir).tap { |made| made.prepare(donor) }
        end
      end

      # Frees the disk that a commit's variant took. It cannot be started again.
      #
      #: (App) -> void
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

      # Warnings that came up while the variants were made ready.
      #
      #: () -> Array[[String, String]]
      def notes = @possible.notes + confinement.notes + @templates.values.flat_map(&:notes).uniq

      private

      # All variants run on the data of one: APP's if it is among them, or else the
      # first. With refs it is always the working tree's, whose migrations the data has.
      #
      #: () -> Sandbox::Launch
      def data_source
        first = subjects.fetch(0)
        own = subjects.map(&:launch).find { |launch| launch.dir == File.realpath(plan.app.dir) }
        return own || first.launch if own || first.launch.commit.nil?

        launch(plan.variants.find { |variant| variant.name == first.name }&.knobs.to_a.grep_v(Knobs::Ref))
      end

      #: (Array[Knobs::Knob]) -> Sandbox::Launch
      def launch(knobs)
        launch = Sandbox::Launch.new(File.realpath(plan.app.dir), environment)
        launch.command = plan.app.command
        @exports.arrange(launch, knobs).tap { check(launch) }
      end

      #: (Sandbox::Launch) -> void
      def check(launch)
        unless File.file?(File.join(launch.dir, "config.ru"))
          raise InputError, "#{launch.label} has no config.ru, so it is no Rails or Rack app. Name the app's folder, or run this inside it."
        end
        return if launch.ruby.engine == "ruby"

        raise InputError, "#{launch.ruby.path} is #{launch.ruby.engine}, and Paceline's probe works only in apps on CRuby. Use a CRuby."
      end

      #: () -> Hash[String, String]
      def environment
        name = plan.app.rails_env
        defaults = {"SECRET_KEY_BASE" => @secret, "RAILS_SERVE_STATIC_FILES" => "1", "LANG" => "C.UTF-8"}
        defaults.merge(Sandbox::Launch.user_env.except("SECRET_KEY_BASE_DUMMY", "PIDFILE")).merge(
          "RAILS_ENV" => name, "RACK_ENV" => name, "APP_ENV" => name, "DISABLE_SPRING" => "1",
          "PACELINE_CONFIG_DIR" => plan.app.config_dir
        )
      end
    end
  end
end
