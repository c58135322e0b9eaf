# frozen_string_literal: true

module Paceline
  module Report
    # A result's warnings in a few lines, starting with those that matter most.
    class ShortWarnings
      # These put the verdict itself in doubt.
      FIRST = %w[
        failed_requests responses_differ stopped_early gate_undecided hosts_disagree shards_missing
        unpaired jit_differs
      ].freeze #: Array[String]

      # These only limit how much was measured.
      LAST = %w[no_major_gc few_requests no_proc].freeze #: Array[String]

      INDENT = "  "

      # @rbs @warnings: Array[[String, String]]
      # @rbs @screen: Screen

      #: (Array[[String, String]], Screen) -> void
      def initialize(warnings, screen)
        @warnings = warnings.sort_by.with_index { |(code, _), index| [rank(code), index] }
        @screen = screen
      end

      # Each warning gets a line, and more if there is room, as its remedy comes last.
      # If there are too many, each kind gets a line, and the last line names the others.
      #
      #: (Integer) -> Array[String]
      def lines(room)
        shown = (@warnings.size <= room) ? @warnings : @warnings.uniq(&:first).first(room - 1)
        rest = others(@warnings - shown, shown.any?)
        spare = room - shown.size - rest.size
        whole = shown.flat_map do |code, message|
          text = "Warning (#{code}): #{message}"
          own = Columns.wrap(text, @screen.width, indent: INDENT, most: spare + 1)
          spare -= own.size - 1
          own
        end
        (whole + rest).map { |line| @screen.tint(line, :warning) }
      end

      private

      #: (String) -> Integer
      def rank(code) = FIRST.index(code) || (FIRST.size + (LAST.include?(code) ? 1 : 0))

      #: (Array[[String, String]], bool) -> Array[String]
      def others(warnings, more)
        return [] if warnings.empty?

        count = Figures.count(warnings.size, more ? "more warning" : "warning")
        Columns.wrap("#{count}: #{warnings.map(&:first).uniq.join(", ")}.", @screen.width, most: 1)
      end
    end
  end
end
