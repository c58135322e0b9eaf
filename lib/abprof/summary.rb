# frozen_string_literal: true

module ABProf
  # The closing lines. They begin as ABProf's do, since scripts look for that.
  class Summary
    # @rbs @trials: Trials
    # @rbs @reports: Array[untyped]
    # @rbs @threshold: Float

    #: (Trials, Array[untyped], Float) -> void
    def initialize(trials, reports, threshold)
      @trials = trials
      @reports = reports
      @threshold = threshold
    end

    #: () -> Array[String]
    def lines = (@trials.p_value < @threshold) ? different : undecided

    private

    #: () -> Array[String]
    def different
      lower = @trials.lower
      means, medians = %w[mean median].map { |method| @trials.state[:samples].map { |samples| ABProf.summarize(method, samples) } }
      ratio = ->(pair) { pair[2 - lower] / pair[lower - 1] } #: ^(untyped) -> Float
      [
        "Based on measured P value #{@trials.p_value}, there is a speed difference.",
        "As of end of run, p value is #{@trials.p_value}. It allows for the test after every trial.",
        "Lower (faster?) process is #{lower}, command line: #{@reports.fetch(lower - 1).inspect}",
        "Lower command is (very) roughly #{ratio.call(medians)} times lower, by the median.",
        "         Checking at mean, it is #{ratio.call(means)} times lower.", "",
        *[0, 1].flat_map { |side| ["Process #{side + 1} mean result: #{means[side]}", "Process #{side + 1} median result: #{medians[side]}"] }
      ]
    end

    #: () -> Array[String]
    def undecided
      [
        "Based on measured P value #{@trials.p_value} and threshold #{@threshold}, these trials show",
        "no significant difference. That is no proof that there is none.",
        "More trials, or more iterations in each, can find a smaller one.",
        "`paceline ab` also tells how large it could be."
      ]
    end
  end
end
