# frozen_string_literal: true

module Paceline
  module Report
    # One variant against the baseline, by one metric, in all or for one endpoint.
    Comparison = Struct.new(
      :variant, #: Integer
      :metric, #: Metric
      :endpoint, #: Integer?
      :primary, #: bool
      :verdict, #: Stats::Verdict
      :judge, #: Stats::Judge
      keyword_init: true
    )

    class Comparison
      # How large the change is. Half the time is as large a change as twice the time.
      #
      #: () -> Float
      def magnitude = Math.log(1 + verdict.change).abs
    end
  end
end
