# frozen_string_literal: true

require "securerandom"

module Paceline
  module Subjects
    # What the variants of an app share: the workspace, and one prepared template
    # for each checkout.
    class AppWorkshop
      attr_reader :plan #: Plan::Experiment
      attr_reader :workspace #: Sandbox::Workspace
      attr_reader :progress #: Experiment::Progress
      attr_reader :subjects #: Array[App]

      # What Paceline must not copy along with an app.
      attr_reader :leave_out #: Array[String]

      # @rbs @templates: Hash[String, AppTemplate]
      # @rbs @secret: String

      #: (Plan::Experiment, Sandbox::Workspace, Experiment::Progress, ?run_dir: String?) -> void
      def initialize(plan, workspace, progress, run_dir: nil)
        @plan = plan
        @workspace = workspace
        @progress = progress
        @templates = {}
        @leave_out = [*plan.app.leave_out, workspace.dir, *run_dir]
        @secret = SecureRandom.hex(64).tap { |secret| plan.secrets.add(secret) }
        @subjects = plan.variants.each_with_index.map do |variant, index|
          App.new(variant, launch(variant), self, format("v%02d", index + 1))
        end
      end

      # All checkouts run on the data of one: APP's if it is among them, or else the first.
      #
      #: (Sandbox::Launch) -> AppTemplate
      def template(launch)
        launches = subjects.map(&:launch)
        source = launches.find { |other| other.dir == File.realpath(plan.app.dir) } || launches.fetch(0)
        @templates[launch.dir] ||= begin
          donor = template(source) unless launch.dir == source.dir
          dir = File.join(workspace.dir, format("t%02d", @templates.size + 1))
          AppTemplate.new(self, launch, dir).tap { |made| made.prepare(donor) }
        end
      end

      # Warnings that came up while the templates were made.
      #
      #: () -> Array[[String, String]]
      def notes = @templates.values.flat_map(&:notes).uniq

      private

      #: (Plan::Variant) -> Sandbox::Launch
      def launch(variant)
        launch = Sandbox::Launch.new(File.realpath(plan.app.dir), environment)
        # The folder decides the Ruby, and the other knobs build on the variables.
        variant.knobs.sort_by.with_index { |knob, index| [%w[dir env].index(knob.name[/\A\w+/].to_s) || 2, index] }
          .each { |knob| knob.apply(launch) }
        return launch if File.file?(File.join(launch.dir, "config.ru"))

        raise InputError, "#{launch.dir} has no config.ru, so it is no Rails or Rack app. " \
          "Name the app's folder, or run this inside it."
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
