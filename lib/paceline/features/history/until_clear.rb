# frozen_string_literal: true

module Paceline
  module History
    # A stopping policy: like a comparison's, but done once the whole interval shows at least half
    # of the change. Stopping at the first verdict would save more rounds, but in simulation that
    # blames a wrong commit in one noisy search of 50.
    class UntilClear < Experiment::UntilDecided
      SHARE = 0.5

      #: (Stats::Verdict) -> bool
      def self.enough?(verdict)
        return false unless %i[better worse].include?(verdict.outcome)

        [verdict.low, verdict.high].all? { |edge| edge.to_f / verdict.change >= SHARE }
      end

      private

      #: (Report::Comparison) -> Integer
      def wanted(comparison) = UntilClear.enough?(comparison.verdict) ? 0 : super
    end
  end
end
