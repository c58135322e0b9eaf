# frozen_string_literal: true

module Paceline
  module Tune
    # What to do. Only the confirmation's rounds can recommend a change, and only their verdict claims a gain.
    class Advice
      # @rbs @result: Result
      # @rbs @goal: Goal
      # @rbs @trials: Trials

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
        sound = confirmed? && breaches.empty?
        return :gain if sound && @result.outcome(@result.comparisons.primary.fetch(0)) == :better
        return :unfinished unless @result.run.head.dig("ending", "status") == "done"
        return :keep if present_breaches.empty?

        sound ? :fits : :unmet
      end

      #: () -> bool
      def change? = %i[gain fits].include?(outcome)

      #: () -> Array[String]
      def sentences = [opening, *verdict, *limits]

      # The candidate that needed the least memory under the goal's load.
      #
      #: () -> String?
      def smallest = @trials.names.select { |name| @trials.loaded(name).any? }.min_by { |name| @trials.peak_mb(name) }

      private

      #: () -> bool
      def confirmed? = @result.comparisons.primary.any?

      #: () -> String
      def winner = @result.winner.to_s

      #: () -> Array[String]
      def present_breaches = @goal.breaches(@trials.loaded(Candidate::PRESENT))

      #: () -> Array[String]
      def breaches
        change = @result.comparisons.find(1, Metric.fetch("mean_ms"))&.verdict&.change.to_f
        slower = "it was #{Report::Figures.percent(change)} slower, which only an --slo allows" if @goal.too_slow?(change)
        [*@goal.breaches(@result.run.measurements(1)), slower].compact
      end

      #: () -> String
      def opening
        case outcome
        when :gain then "Use the tuned settings: #{winner}."
        when :fits then "Use the tuned settings to keep the limits: #{winner}. No gain is claimed for them."
        when :unmet then "Nothing that was #{confirmed? ? "confirmed" : "tried"} keeps the limits (#{@goal.limits})."
        when :unfinished then "The search ended early, so nothing is recommended."
        else "Keep what you have: #{reason_to_keep}."
        end
      end

      #: () -> String
      def reason_to_keep
        return "the budget left no time to confirm #{winner}" if @result.winner && !confirmed?
        return "the best that was found, #{winner}, was not confirmed as a gain" if @result.winner
        return "no setting was left to try" if @result.search.fetch("changes").empty?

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

        present = "The present settings break them: #{present_breaches.join("; ")}." if present_breaches.any?
        return [present, least].compact if outcome == :unmet

        parts = change? ? @result.run.measurements(1) : @trials.loaded(Candidate::PRESENT)
        ["That keeps the limits (#{@goal.limits}): #{@goal.need(Goal.peak_mb(parts))}.", present].compact
      end

      #: () -> String?
      def least
        name = smallest
        "The smallest that was seen is #{name}: #{@goal.need(@trials.peak_mb(name))}." if name && @goal.memory_mb
      end
    end
  end
end
