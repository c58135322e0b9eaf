# frozen_string_literal: true

module Paceline
  class Session
    # Prepares one subject for each variant: an app, the boot of an app, a command or a worker.
    class Preparation
      # @rbs @session: Session
      # @rbs @plan: Plan::Experiment

      #: (Session) -> void
      def initialize(session)
        @session = session
        @plan = session.plan
      end

      #: () -> Array[Experiment::Subject]
      def subjects
        plan = @plan
        return boots if plan.is_a?(Plan::Startup)

        @session.workshop.prepare
        prepared = @session.workshop.subjects
        choose_metric(plan, prepared) if plan.is_a?(Plan::Commands)
        prepared
      end

      private

      #: () -> Array[Experiment::Subject]
      def boots
        action = @plan.scenario.actions.fetch(0)
        boots = @session.apps.map { |app| Subjects::Boot.new(app, action) }
        boots.each(&:prepare)
        profiles = boots.to_h do |boot|
          @session.progress.step("Profiling a boot of #{boot.name}")
          [boot.name, Error.blame(boot.name, "boot") { boot.profile }]
        end
        @session.writer.amend("boot_profiles" => profiles.compact)
        boots
      end

      # Only a worker's first answer shows whether it reports a value, or has to be timed.
      #
      #: (Plan::Commands, Array[Experiment::Subject]) -> void
      def choose_metric(plan, subjects)
        workers = subjects.grep(Subjects::Worker) #: Array[Subjects::Worker]
        reporting, timed = workers.partition(&:reports)
        check_styles(reporting.first, timed.first)
        return if reporting.empty? || plan.metric_given?

        @session.writer.amend_settings("metric" => plan.reported)
      end

      #: (Subjects::Worker?, Subjects::Worker?) -> void
      def check_styles(reporting, timed)
        return unless timed

        if reporting
          raise Error.new("#{reporting.name} answers with values and #{timed.name} with OK, " \
            "which cannot be compared.", code: :worker_failed, remedy: "Use one style.")
        end
        return unless %w[value score].include?(@plan.settings.metric)

        raise Error.new("The workers answer with OK, so there is no value to judge.",
          code: :worker_failed, remedy: "Judge their time.")
      end
    end
  end
end
