# frozen_string_literal: true

require "io/console"
require "rainbow"

module Paceline
  module Report
    # Where text goes: how wide it may be, and whether it may have colour.
    class Screen
      WIDEST = 100
      NARROWEST = 60
      COLOURS = {
        better: :green, within: :green, passed: :green,
        worse: :red, exceeded: :red, failed: :red,
        undecided: :yellow, void: :yellow, warning: :yellow
      }.freeze #: Hash[Symbol, Symbol]

      attr_reader :width #: Integer

      # @rbs @terminal: bool
      # @rbs @rainbow: Rainbow::Wrapper

      #: (IO | StringIO | nil) -> Screen
      def self.of(io)
        return new unless io.is_a?(IO) && io.tty? && ENV["TERM"] != "dumb"

        columns = io.winsize.last
        width = columns.positive? ? columns.clamp(NARROWEST, WIDEST) : WIDEST
        new(terminal: true, width: width, colour: ENV["NO_COLOR"].to_s.empty?)
      end

      #: (?terminal: bool, ?width: Integer, ?colour: bool) -> void
      def initialize(terminal: false, width: WIDEST, colour: false)
        @terminal = terminal
        @width = width
        @rainbow = Rainbow::Wrapper.new(colour)
      end

      #: () -> bool
      def terminal? = @terminal

      # Gives the text the colour of an outcome, if that outcome has one.
      #
      #: (String, Symbol?) -> String
      def tint(text, outcome)
        colour = outcome && COLOURS[outcome]
        colour ? @rainbow.wrap(text).color(colour).to_str : text
      end

      #: (String) -> String
      def bold(text) = @rainbow.wrap(text).bright.to_str

      #: (String) -> String
      def faint(text) = @rainbow.wrap(text).faint.to_str
    end
  end
end
