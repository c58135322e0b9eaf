# frozen_string_literal: true

module Paceline
  module Subjects
    # Makes the subjects of a plan.
    module Workshop
      #: (Plan::Experiment) -> untyped
      def self.for(plan) = plan.app? ? AppWorkshop : CommandWorkshop
    end
  end
end
