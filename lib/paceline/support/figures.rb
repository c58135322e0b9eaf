# frozen_string_literal: true

module Paceline
  # Writes numbers and names the way every output shows them.
  module Figures
    class << self
      # About three significant digits.
      #
      #: (Float?) -> String
      def number(value)
        return "-" unless value
        return whole(value.round) if value.abs >= 99.95

        decimals = value.zero? ? 3 : (2 - Math.log10(value.abs / 0.9995).floor).clamp(1, 9)
        format("%.#{decimals}f", value)
      end

      # For JSON: four decimals, or more where they would leave too few digits.
      #
      #: (Float?) -> Float?
      def rounded(value)
        return unless value

        (value.abs < 0.1) ? Float(format("%.4g", value)) : value.round(4).to_f
      end

      #: (Integer) -> String
      def whole(value) = value.to_s.gsub(/(\d)(?=(\d{3})+\z)/, "\\1,")

      # Without its sign.
      #
      #: (Float, ?Integer?) -> String
      def percent(fraction, decimals = nil)
        return format("%.#{decimals}f%%", fraction.abs * 100) if decimals

        format("%.#{percent_decimals(fraction)}f%%", fraction.abs * 100).sub(".0%", "%")
      end

      # The number that `percent` shows.
      #
      #: (Float, ?Integer?) -> Float
      def rounded_percent(fraction, decimals = nil)
        (fraction.abs * 100).round(decimals || percent_decimals(fraction), half: :even).to_f
      end

      #: (Float) -> String
      def change(fraction)
        return "over +9999%" if fraction >= 100

        format("%+.1f%%", fraction * 100).sub(/\A-(0\.0%)/, "+\\1")
      end

      # A change that stands beside its outcome. A proven one has a word in place of its sign,
      # because "-24.0% better" reads as a contradiction.
      #
      #: (Float, Symbol) -> String
      def judged(fraction, outcome)
        return change(fraction) unless %i[better worse].include?(outcome)

        "#{change(fraction).sub(/[+-]/, "")} #{fraction.negative? ? "lower" : "higher"}"
      end

      #: (Float) -> String
      def signed(value) = "#{value.negative? ? "-" : "+"}#{number(value.abs)}"

      # Nil if the verdict has no interval that says something.
      #
      #: (Stats::Verdict) -> String?
      def interval(verdict)
        low = verdict.low
        high = verdict.high
        range(low, high) if low && high && !verdict.vague?
      end

      # From one relative change to another.
      #
      #: (Float, Float) -> String
      def range(low, high)
        return change(low) if low >= 100

        (change(low) == change(high)) ? "under 0.1% wide" : "#{change(low)} to #{change(high)}"
      end

      # A boot is timed with a single request.
      #
      #: (Metric, Run::Folder) -> String
      def title(metric, run)
        first_request = metric.name == "mean_ms" && run.command == "startup"
        return "first request (ms)" if first_request

        own = unit(metric, run)
        own.empty? ? metric.label_for(run.unit) : "#{metric.label_for(run.unit)} (#{own})"
      end

      # A metric's name where there is little room.
      #
      #: (Metric, Run::Folder) -> String
      def label(metric, run) = title(metric, run).sub(/( per \w+)?( \(.*\))?\z/, "")

      # A number that --extract found has the unit that the command printed, after conversion.
      #
      #: (Metric, Run::Folder) -> String
      def unit(metric, run)
        %w[value score].include?(metric.name) ? run.value_unit.to_s : metric.unit
      end

      # A setting such as the confidence, in full.
      #
      #: (Float) -> String
      def share(fraction) = format("%g%%", fraction * 100)

      #: (Float) -> String
      def duration(seconds)
        return "#{[seconds.round, 1].max} s" if seconds < 90

        (seconds < 5400) ? "#{(seconds / 60).round} min" : "#{(seconds / 3600).round} h"
      end

      #: (Integer, String) -> String
      def count(number, noun) = "#{whole(number)} #{noun}#{"s" unless number == 1}"

      # The first three names, and the number of the others.
      #
      #: (Array[String]) -> String
      def list(names)
        "#{names.first(3).join("; ")}#{" and #{names.size - 3} more" if names.size > 3}"
      end

      # Replaces control characters, so that a name cannot send commands to the terminal,
      # or turn the text around it from right to left.
      #
      #: (String) -> String
      def printable(text) = Utf8.scrub(text).gsub(/[[:cntrl:]\p{Bidi_Control}\u2028\u2029]/, " ")

      # The same for a text of several lines. A quoted log loses its colours.
      #
      #: (String) -> String
      def printable_lines(text)
        plain = Utf8.scrub(text).gsub(/\e\[[\d;]*m/, "")
        plain.lines(chomp: true).map { |line| printable(line) }.join("\n")
      end

      private

      #: (Float) -> Integer
      def percent_decimals(fraction) = (fraction.abs < 0.0995) ? 1 : 0
    end
  end
end
