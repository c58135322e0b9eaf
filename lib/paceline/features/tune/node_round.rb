# frozen_string_literal: true

module Paceline
  module Tune
    # One round of a search on a cluster's node: a comparison that stops a variant if it takes too
    # much memory. The budget is kept where the search runs, so there is no deadline here.
    module NodeRound
      #: (Session, Fleet::Placement, Float) -> void
      def self.run(session, placement, ceiling_mb)
        limits = ProcessLimits.new(Float::INFINITY, ceiling_mb)
        timing = Compare::Timing.new(session, placement: placement)
        timing.prepare("compare") do
          subjects = session.workshop.subjects.map { |subject| LimitedSubject.new(subject, limits) }
          limits.watch { subjects.each(&:prepare) }
        end
        limits.watch { timing.measure }
      end
    end
  end
end
