# frozen_string_literal: true

module Paceline
  module Ci
    # A stopping policy: until one limit is shown to be exceeded, or all are shown
    # to be kept, or the budget ends.
    class GatePolicy
      # A metric that has no value after this many rounds will not get one.
      ROUNDS_WITHOUT_VALUE = 3

      # @rbs @budget: Experiment::Budget

      #: (Experiment::Budget) -> void
      def initialize(budget)
        @budget = budget
      end

      #: (Report::Result) -> Integer
      def rounds_left(result)
        gate = GateSection.new(result)
        return 0 if gate.checks_with(:exceeded).any?

        timed = gate.checks.reject { |check| check.limit.counted? }
        wanted = timed.map { |check| wanted(check, result.rounds) }
        [wanted.max.to_i, @budget.rounds_left(result)].min
      end

      #: (Report::Result) -> Array[String]
      def dropped(result) = []

      private

      # Like `same`, a pass waits for enough rounds to meet a rare, long pause.
      #
      #: (LimitCheck, Integer) -> Integer
      def wanted(check, rounds)
        verdict = check.verdict
        return [ROUNDS_WITHOUT_VALUE - rounds, 0].max unless verdict

        if check.interval_outcome == :undecided
          return [(check.rounds_needed || Stats::Judge::HORIZON) - verdict.rounds, 1].max
        end
        return 0 if check.unfair_advantage || check.limit.metric.exact

        [Experiment::UntilDecided::FEWEST_FOR_SAME - rounds, 0].max
      end
    end
  end
end
