# frozen_string_literal: true

module Paceline
  module Profile
    # A stopping policy: profile until the listed methods account for most of each change.
    class ExplainPolicy
      FEWEST = 6
      MOST = 12

      # @rbs @analysis: ExplainAnalysis
      # @rbs @budget: Experiment::Budget

      #: (ExplainAnalysis, Experiment::Budget) -> void
      def initialize(analysis, budget)
        @analysis = analysis
        @budget = budget
      end

      #: (Report::Result) -> Integer
      def rounds_left(result)
        affordable = @budget.rounds_left(result)
        return [FEWEST - result.rounds, affordable].min if result.rounds < FEWEST
        return 0 if @analysis.differences(result.run).all?(&:explained?)

        [MOST - result.rounds, affordable].min
      end

      #: (Report::Result) -> Array[String]
      def dropped(result) = []
    end
  end
end
