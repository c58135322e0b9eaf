# frozen_string_literal: true

require "io/console"

module Paceline
  module Experiment
    # Tells the user how the experiment is going: one live line on a terminal, and
    # plain lines anywhere else.
    class Progress
      REFRESH = 0.5
      PLAIN_REFRESH = 10.0

      attr_writer :round #: Integer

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
        @live = !io.nil? && io.tty? && ENV["TERM"] != "dumb"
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
        @io&.puts(text)
      end

      #: (String) -> void
      def phase(text)
        @phase = text
        @drawn_at = 0.0 if @live
        tick
      end

      # Called between slices, never within one.
      #
      #: () -> void
      def tick
        return unless @live && Clock.now - @drawn_at > REFRESH

        draw(["Round #{@round}: #{@phase}", time_left, @standing].compact.join(" | "))
      end

      #: (Report::Result, Integer) -> void
      def round_done(result, rounds_left)
        seconds = rounds_left * result.round_seconds
        @ends_at = (Clock.now + seconds if rounds_left.positive?)
        diagnostic = result.run.rounds.last&.diagnostic?
        @standing = diagnostic ? nil : Report::Answer.new(result).standing
        return unless mention_round?(rounds_left)

        @drawn_at = Clock.now
        say(Figures.printable(["Round #{@round} done", @standing, time_left].compact.join(" | ")))
      end

      #: () -> void
      def clear
        @io&.print("\r\e[K") if @live
      end

      private

      # On a terminal, the live line shows the later rounds.
      #
      #: (Integer) -> bool
      def mention_round?(rounds_left)
        return @round == 1 if @live

        @round <= 10 || rounds_left.zero? || Clock.now - @drawn_at > PLAIN_REFRESH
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
        @io&.print("\r\e[K#{Figures.printable(text)[0, (columns.positive? ? columns : 80) - 1]}")
      end
    end
  end
end
