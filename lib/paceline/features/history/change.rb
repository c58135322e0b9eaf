# frozen_string_literal: true

module Paceline
  module History
    # A step or a creep in one track. It lies after the place `after`, and at or before `upto`.
    Change = Struct.new(
      :kind, #: Symbol
      :track, #: Track
      :after, #: Integer
      :upto, #: Integer
      :likeliest, #: Integer?
      :log_ratio, #: Float
      :error, #: Float
      keyword_init: true
    )

    # Adds what follows from the log ratio.
    class Change
      # The relative change: 0.05 is 5% more.
      def fraction = Math.exp(log_ratio) - 1 #: Float
      def interval = track.interval(log_ratio, error) #: Cell::Interval

      #: () -> Symbol
      def outcome = (log_ratio.positive? == track.metric.higher_is_better) ? :better : :worse
    end
  end
end
