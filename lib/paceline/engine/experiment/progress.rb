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

      # @rbs @io: IO
      # @rbs @live: bool
      # @rbs @phase: String
      # @rbs @standing: String?
      # @rbs @ends_at: Float?
      # @rbs @drawn_at: Float

      #: (IO) -> void
      def initialize(io)
        @io = io
        @live = io.tty? && ENV["TERM"] != "dumb"
        @round = 0
        @phase = ""
        @drawn_at = 0.0
      end

      # Something that is done before the rounds.
      #
      #: (String) -> void
      def step(text) = @live ? draw(text) : @io.puts(Figures.printable(text))

      # A line that stays.
      #
      #: (String) -> void
      def say(text)
        clear
        @io.puts(text)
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
        draw(["Round #{@round}: #{@phase}", time_left, @standing].compact.join(" | ")) if @live && Clock.now - @drawn_at > REFRESH
      end

      #: (Report::Result, Integer) -> void
      def round_done(result, rounds_left)
        seconds = rounds_left * result.round_seconds
        @ends_at = (Clock.now + seconds if rounds_left.positive?)
        @standing = (Report::Answer.new(result).standing unless result.run.rounds.last&.record&.[]("kind") == "diagnostic")
        if @live ? @round == 1 : (@round <= 10 || rounds_left.zero? || Clock.now - @drawn_at > PLAIN_REFRESH)
          @drawn_at = Clock.now
          say(Figures.printable(["Round #{@round} done", @standing, time_left].compact.join(" | ")))
        end
      end

      #: () -> void
      def clear
        @io.print("\r\e[K") if @live
      end

      private

      #: () -> String?
      def time_left = @ends_at&.then { |time| "about #{Figures.duration([time - Clock.now, 1.0].max)} left" }

      #: (String) -> void
      def draw(text)
        @drawn_at = Clock.now
        columns = @io.winsize.last
        @io.print("\r\e[K#{Figures.printable(text)[0, (columns.positive? ? columns : 80) - 1]}")
      end
    end
  end
end
