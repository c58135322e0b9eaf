# frozen_string_literal: true

module Paceline
  module Report
    # Says roughly how many more rounds an undecided comparison needs, and how to get them.
    class Outlook
      # The rounds so far say little about a run that is over this many times as long.
      REACH = 10

      # A run of exactly the forecast's length would stay undecided about half of the time.
      SAFETY = 1.25

      HOPELESS = "At this spread no run is likely to decide it; " \
        "widen --margin or quieten the machine."

      # @rbs @result: Result
      # @rbs @run: Run::Folder
      # @rbs @comparison: Comparison

      # The rounds to add to `done`, if the forecast is that `needed` will decide it.
      # It is rounded up to one significant digit, or to a multiple of five below 30.
      #
      #: (Integer, Integer) -> Integer
      def self.more_rounds(needed, done)
        count = [(needed * SAFETY).ceil - done, 1].max
        count.between?(10, 29) ? (count / 5.0).ceil * 5 : count.ceil(1 - count.to_s.size).to_i
      end

      #: (Result, Comparison) -> void
      def initialize(result, comparison)
        @result = result
        @run = result.run
        @comparison = comparison
      end

      #: () -> String
      def to_s
        noun = @run.series? ? @run.unit : "round"
        return "A verdict needs more #{noun}s." unless @run.paired?

        count = more
        return HOPELESS unless count

        far = count > @comparison.verdict.rounds * REACH * SAFETY
        time = " (#{Figures.duration(count * @result.round_seconds)})" unless @run.series?
        needs = far ? "may need" : "needs about"
        "A verdict #{needs} #{Figures.count(count, "more #{noun}")}#{time}."
      end

      # The command that adds those rounds, if the run can go on.
      #
      #: () -> String?
      def command
        typed = @run.head.invocation
        return unless typed&.resumable? && !typed.shard && @run.paired?

        count = more
        "paceline resume #{RunPath.new(@run).word} --rounds #{@result.rounds + count}" if count
      end

      # The rounds to add. Nil if no number is likely to do.
      #
      #: () -> Integer?
      def more
        verdict = @comparison.verdict
        needed = @comparison.judge.rounds_needed(verdict, useful: false)
        Outlook.more_rounds(needed, verdict.rounds) if needed
      end
    end
  end
end
