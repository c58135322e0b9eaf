# frozen_string_literal: true

module ABProf
  # The closing lines. They begin with the same words as ABProf's, because scripts look for those.
  class Summary
    # @rbs @trials: Trials
    # @rbs @reports: Array[ABProcess::command]
    # @rbs @threshold: Float

    #: (Trials, Array[ABProcess::command], Float) -> void
    def initialize(trials, reports, threshold)
      @trials = trials
      @reports = reports
      @threshold = threshold
    end

    #: () -> Array[String]
    def lines = @trials.different? ? different : undecided

    private

    #: () -> Array[String]
    def different
      lower = @trials.lower
      command = @reports.fetch(lower - 1).inspect
      [
        "Based on measured P value #{@trials.p_value}, there is a speed difference.",
        "As of end of run, p value is #{@trials.p_value}. " \
          "It allows for the test after every trial.",
        "Lower (faster?) process is #{lower}, command line: #{command}",
        "Lower command is (very) roughly #{ratio("median")} times lower, by the median.",
        "         Checking at mean, it is #{ratio("mean")} times lower.",
        "",
        *[1, 2].product(%w[mean median]).map do |side, method|
          "Process #{side} #{method} result: #{result(side, method)}"
        end
      ]
    end

    #: (Integer, String) -> Float
    def result(side, method) = ABProf.summarize(method, @trials.state[:samples].fetch(side - 1))

    #: (String) -> Float
    def ratio(method) = result(3 - @trials.lower, method) / result(@trials.lower, method)

    #: () -> Array[String]
    def undecided
      [
        "Based on measured P value #{@trials.p_value} and threshold #{@threshold}, " \
          "these trials show",
        "no significant difference. That is no proof that there is none.",
        "More trials, or more iterations in each, can find a smaller one.",
        "`paceline ab` also tells how large it could be."
      ]
    end
  end
end
