# frozen_string_literal: true

require "io/console"

module Paceline
  module Experiment
    # Tells the user how the experiment is going: on a terminal in one live line, where the
    # interval narrows in place, and anywhere else in a few plain lines.
    class Progress
      REFRESH = 0.5
      PLAIN_REFRESH = 30.0

      attr_writer :round #: Integer
      attr_reader :timesheet #: Timesheet

      # @rbs @io: IO?
      # @rbs @live: bool
      # @rbs @phase: String
      # @rbs @standing: String?
      # @rbs @ends_at: Float?
      # @rbs @drawn_at: Float

      # Without an `io`, it prints nothing.
      #
      #: (IO?) -> void
      def initialize(io)
        @io = io
        @live = Report::Screen.of(io).terminal?
        @timesheet = Timesheet.new
        @round = 0
        @phase = ""
        @drawn_at = 0.0
      end

      # A step before the rounds. On a terminal, the next line replaces it.
      #
      #: (String) -> void
      def step(text) = @live ? draw(text) : @io&.puts(Figures.printable(text))

      # A line that stays.
      #
      #: (String) -> void
      def say(text)
        clear
        @io&.puts(Figures.printable_lines(text))
      end

      #: (String) -> void
      def phase(text)
        @phase = text
        timesheet.enter(text)
        @drawn_at = 0.0 if @live
        tick
      end

      # Called between slices, never within one.
      #
      #: () -> void
      def tick
        return unless @live && Clock.now - @drawn_at > REFRESH

        draw(["Round #{@round}", @standing, time_left, @phase].compact.join(" | "))
      end

      #: (Report::Result, Integer) -> void
      def round_done(result, rounds_left)
        timesheet.enter(nil)
        seconds = rounds_left * result.round_seconds
        @ends_at = (Clock.now + seconds if rounds_left.positive?)
        diagnostic = result.run.rounds.last&.diagnostic?
        @standing = diagnostic ? nil : Report::Answer.new(result).standing(drawn: @live)
        line = ["Round #{@round} done", @standing, time_left].compact.join(" | ")
        return draw(line) if @live
        return unless mention_round?(result, rounds_left)

        @drawn_at = Clock.now
        say(line)
      end

      #: () -> void
      def clear
        @io&.print("\r\e[K") if @live
      end

      private

      # The first round and the last, and enough between them to show that a long job is alive.
      #
      #: (Report::Result, Integer) -> bool
      def mention_round?(result, rounds_left)
        result.rounds == 1 || rounds_left.zero? || Clock.now - @drawn_at > PLAIN_REFRESH
      end

      #: () -> String?
      def time_left
        ends_at = @ends_at
        "about #{Figures.duration([ends_at - Clock.now, 1.0].max)} left" if ends_at
      end

      #: (String) -> void
      def draw(text)
        @drawn_at = Clock.now
        columns = @io&.winsize&.last.to_i
        line = Report::Columns.cut(Figures.printable(text), (columns.positive? ? columns : 80) - 1)
        @io&.print("\r\e[K#{line}")
      end
    end
  end
end
