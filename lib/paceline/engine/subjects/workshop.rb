# frozen_string_literal: true

module Paceline
  module Subjects
    # Makes the subjects of a plan.
    module Workshop
      #: (Plan::Experiment) -> untyped
      def self.for(plan) = plan.app? ? AppWorkshop : CommandWorkshop

      # Raises if this system cannot measure the deciding metric. A command's CPU time and
      # memory come with its exit, on any system.
      #
      #: (Plan::Experiment) -> void
      def self.check(plan)
        Host::ProcFs.check_metric(plan.settings.metric) unless plan.is_a?(Plan::Commands) && !plan.workers?
      end
    end
  end
end
