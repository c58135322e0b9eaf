# frozen_string_literal: true

module Paceline
  module Compare
    # `Paceline.compare_app`: runs what `paceline compare` runs.
    # The run keeps the matching command line, so `paceline resume` can continue it.
    class AppComparison
      # @rbs @invocation: Run::Invocation
      # @rbs @plan: Plan::Experiment
      # @rbs @variants: Variants

      #: (Plan::AppArguments) -> void
      def initialize(arguments)
        @invocation = Run::Invocation.matching(arguments)
        @plan = arguments.plan
        @variants = Variants.new(@plan, explain: (:always if arguments.explain?))
      end

      # Progress goes to `io`.
      #
      #: (String?, IO?) -> Outcome
      def run(out, io)
        progress = Experiment::Progress.new(io)
        session = Session.new(@plan, out: out, progress: progress, invocation: @invocation)
        session.run { @variants.run(session) }
        result = session.result
        Report::Formats.leave_page(result)
        Outcome.new(result)
      end
    end
  end
end
