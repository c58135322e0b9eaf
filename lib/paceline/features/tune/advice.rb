# frozen_string_literal: true

module Paceline
  module Tune
    # Says what to do. Only the confirmation's rounds can recommend a change or claim a gain.
    class Advice
      # @rbs @result: Result
      # @rbs @goal: Goal
      # @rbs @trials: TrialResults

      #: (Result) -> void
      def initialize(result)
        @result = result
        @goal = result.goal
        @trials = result.trials
      end

      # :gain, a change that is confirmed to be better; :fits, one that keeps the
      # limits which the present settings break; :keep; :unmet, where nothing keeps
      # them; or :unfinished.
      #
      #: () -> Symbol
      def outcome
        sound = confirmed? && breaches.empty? && !breakage
        return :gain if sound && verdict_word == :better && !@goal.gain_ends(@result)
        return :unfinished unless @result.run.ending.done?
        return :keep if present_breaches.empty?

        sound ? :fits : :unmet
      end

      #: () -> bool
      def change? = %i[gain fits].include?(outcome)

      #: () -> Array[String]
      def sentences = [opening, *verdict, *limits, *peak]

      # The candidate that needed the least memory under the goal's load.
      #
      #: () -> String?
      def smallest
        names = @trials.names.select { |name| @trials.under_load(name).any? }
        (names - @result.search.dropped.map(&:name)).min_by { |name| @trials.peak_mb(name) }
      end

      # What to do about limits that are not kept.
      #
      #: () -> String
      def remedy
        return "Raise --budget." if pending?

        more = " A larger --budget would try more settings." if @result.search.untried.any?
        "Raise the limit, or lighten the load.#{more}"
      end

      private

      # A winner went to the confirmation, and the budget ended before its first round did.
      #
      #: () -> bool
      def pending? = !@result.winner.nil? && !confirmed?

      #: () -> Symbol?
      def verdict_word
        comparison = @result.comparisons.primary.first
        @result.outcome(comparison) if comparison
      end

      #: () -> String?
      def breakage = (@result.responses(1).breakage if confirmed?)

      #: () -> bool
      def confirmed? = @result.comparisons.primary.any?

      #: () -> String
      def winner = @result.winner.to_s

      #: () -> Array[String]
      def present_breaches = @goal.breaches(@trials.under_load(Candidate::PRESENT))

      #: () -> Array[String]
      def breaches
        change = @result.comparisons.find(1, Metric.fetch("mean_ms"))&.verdict&.change.to_f
        if @goal.too_slow?(change)
          slower = "it was #{Figures.percent(change)} slower, which only an --slo allows"
        end
        [*@goal.breaches(@result.run.measurements(1)), slower].compact
      end

      #: () -> String
      def opening
        case outcome
        when :gain then "Use the tuned settings: #{winner}."
        when :fits
          "Use the tuned settings to keep the limits: #{winner}. No gain is claimed for them."
        when :unmet then unmet
        when :unfinished then "The search ended early, so nothing is recommended."
        else open_question? ? for_now : "Keep what you have: #{reason_to_keep}."
        end
      end

      #: () -> String
      def unmet
        limits = "the limits (#{@goal.limits})"
        return "The budget left no time to confirm #{winner}, which may keep #{limits}." if pending?

        "Nothing that was #{confirmed? ? "confirmed" : "tried"} keeps #{limits}."
      end

      # A winner without a verdict has not been shown to be useless.
      #
      #: () -> bool
      def open_question? = pending? || (verdict_word == :undecided && breaches.empty? && !breakage)

      #: () -> String
      def for_now
        flag = (@result.run.settings.rounds == @result.rounds) ? "--rounds" : "--budget"
        "Keep what you have for now: the best that was found, #{winner}, has no verdict yet. " \
          "Raise #{flag} to get one."
      end

      #: () -> String
      def reason_to_keep
        return "the best that was found, #{winner}, was not confirmed as a gain" if @result.winner
        return "no setting was left to try" if @result.search.changes.empty?

        "nothing that was tried looked better#{" within the limits" unless @goal.limits.empty?}"
      end

      #: () -> Array[String]
      def verdict
        return [] unless confirmed?
        return ["The tuned settings broke a limit: #{breaches.join("; ")}."] if breaches.any?

        Report::Answer.new(@result).sentences.map { |sentence| "On fresh rounds, #{sentence}" }
      end

      #: () -> Array[String]
      def limits
        return [] if @goal.limits.empty? || outcome == :unfinished

        broken = present_breaches
        present = "The present settings break them: #{broken.join("; ")}." if broken.any?
        return [present, least].compact if outcome == :unmet

        parts = change? ? @result.run.measurements(1) : @trials.under_load(Candidate::PRESENT)
        need = @goal.need(Goal.peak_mb(parts))
        ["That keeps the limits (#{@goal.limits}): #{need}.", present].compact
      end

      # A short round does not fill a larger heap, so the verdict's memory can be far too low.
      #
      #: () -> Array[String]
      def peak
        return [] if !change? || @goal.memory_mb

        peaks = [0, 1].map { |variant| Goal.peak_mb(@result.run.measurements(variant)) }
        present, tuned = peaks.map { |peak| Figures.number(peak) }
        ["Expect a peak of #{tuned} MB, against #{present} MB now. --memory sets a limit."]
      end

      #: () -> String?
      def least
        name = smallest
        return unless name && @goal.memory_mb

        "The smallest that was seen is #{name}: #{@goal.need(@trials.peak_mb(name))}."
      end
    end
  end
end
