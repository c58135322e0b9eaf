# frozen_string_literal: true

module Paceline
  module Suite
    # A stopping policy: run until the geometric mean and every benchmark are decided, or the
    # budget ends.
    class Policy < Experiment::UntilDecided
      #: (Report::Result) -> Integer
      def rounds_left(result)
        undecided = result.comparisons.endpoints.any? { _1.verdict.outcome == :undecided }
        [super, undecided ? @budget.rounds_left(result) : 0].max
      end

      #: (Report::Result) -> Array[String]
      def dropped(result) = []
    end
  end
end
