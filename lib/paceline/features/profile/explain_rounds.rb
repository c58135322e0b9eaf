# frozen_string_literal: true

module Paceline
  module Profile
    # Profiles the variants of a comparison in rounds of their own, after the timed ones.
    class ExplainRounds
      # Small changes need many samples. Sampling slows all variants equally.
      INTERVAL = "1ms"

      # @rbs @session: Session
      # @rbs @subjects: Array[Experiment::Subject]

      # The subjects are prepared and not running, and the first is the baseline.
      #
      #: (Session, Array[Experiment::Subject]) -> void
      def initialize(session, subjects)
        @session = session
        @subjects = subjects
      end

      # The verdict stands whatever happens here, so a failure is only a warning.
      #
      #: (?Integer?) -> void
      def run(rounds = nil)
        @session.progress.say("The timed rounds are done. " \
          "Profiling, in rounds that do not count toward the verdict.")
        profiler = Profiler.new(@session.workshop, @subjects, options, queries: true)
        names = @subjects.drop(1).map(&:name)
        @session.writer.amend("explanation" => profiler.options.to_h.merge("variants" => names))
        samplers = @subjects.map { |subject| profiler.sampler(subject, @session.writer.dir) }
        @session.measure(policy(rounds), subjects: samplers, kind: :diagnostic)
      rescue Error => error
        @session.writer.note([["not_explained", "The profiling failed: #{error.message}"]])
      end

      private

      #: () -> Options
      def options = Options.read(@session.plan.app? ? "requests" : "command", interval: INTERVAL)

      #: (Integer?) -> Experiment::Runner::_Policy
      def policy(rounds)
        return Experiment::FixedRounds.new(rounds) if rounds

        budget = Experiment::Budget.new(@session.plan.settings.budget)
        ExplainPolicy.new(ExplainAnalysis.new(@session.writer.dir), budget)
      end
    end
  end
end
