# frozen_string_literal: true

module Paceline
  module Subjects
    # Whether a boot of an app is a drain. If not, the web server's threads perform any jobs.
    class DrainChoice
      # These parts of the probe follow requests, so they need the web server.
      REQUEST_PARTS = %w[audit counts profiler retention].freeze #: Array[String]

      # @rbs @script: Scenario::Script
      # @rbs @settings: Plan::Settings?
      # @rbs @wanted: bool

      # A boot without `settings` takes no load.
      #
      #: (Scenario::Script, Plan::Settings?, Sandbox::Launch) -> void
      def initialize(script, settings, launch)
        @script = script
        @settings = settings
        diagnosed = REQUEST_PARTS.intersect?(launch.probe["parts"].to_a)
        @wanted = !!settings&.concurrent? && !diagnosed && steps.any? { |step| job?(step) }
      end

      #: () -> bool
      def drain? = @wanted && obstacle.nil?

      #: () -> Array[[String, String]]
      def notes
        reason = obstacle if @wanted
        return [] unless reason

        [["jobs_inline", "The web server's threads performed the jobs, with no queue and no " \
          "job workers, as #{reason}"]]
      end

      private

      #: () -> Array[Scenario::Step]
      def steps = @script.actions.flat_map(&:steps)

      #: (Scenario::Step) -> bool
      def job?(step) = step.is_a?(Scenario::Call) && step.kind == "job"

      #: () -> String?
      def obstacle
        if @settings&.rate || @settings&.steady?
          "only `compare`, `bench` and the like drain a queue, and only with --users."
        elsif !steps.all? { |step| job?(step) }
          "the scenario has other steps too. To drain a queue, keep only its `job:` steps."
        elsif needs_sign_in?
          "their `args:` use a value from the sign-in. To drain a queue, take it from `data:`."
        end
      end

      #: () -> bool
      def needs_sign_in?
        steps.each { |step| step.json(Scenario::Draws.new(@script.data, 0)) }
        false
      rescue KeyError
        true
      end
    end
  end
end
