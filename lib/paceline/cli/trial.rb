# frozen_string_literal: true

module Paceline
  module CLI
    # What a node runs for a round of `tune --on nomad`: a comparison whose variants are guarded as a search's are.
    class Trial < CompareCommand
      # @rbs @sentry: Tune::Sentry

      private

      # The budget is kept where the search runs, so the sentry has no deadline.
      #
      #: (untyped, Run::Writer) -> Array[Experiment::Subject::_Api]
      def prepare(workshop, writer)
        @sentry = Tune::Sentry.new(Float::INFINITY, @flags.fetch("ceiling_mb").to_f)
        @sentry.watch { workshop.subjects.map { |subject| Tune::Guard.new(subject, @sentry).tap(&:prepare) } }
      end

      #: (Array[Experiment::Subject::_Api], Run::Writer, Experiment::Runner::_Policy) -> void
      def run_rounds(subjects, writer, policy) = @sentry.watch { super(subjects, writer, policy) }
    end
  end
end
