# frozen_string_literal: true

module Paceline
  module Report
    # An output format. Each subclass in formats/ is a value of `--format`, named after its file.
    class Format
      attr_reader :result #: Result
      attr_reader :screen #: Screen

      # @rbs @verbose: bool

      #: (Result, ?verbose: bool) -> String
      def self.render(result, verbose: false) = new(result, verbose: verbose).render

      #: (Result, ?screen: Screen, ?verbose: bool) -> void
      def initialize(result, screen: Screen.new, verbose: false)
        @result = result
        @screen = screen
        @verbose = verbose
      end

      # True if the reader asked for every table.
      #
      #: () -> bool
      def verbose? = @verbose

      #: () -> String
      def render = raise(NotImplementedError)

      # Override this if the output may not fit in memory.
      #
      #: (IO | StringIO) -> void
      def write(io) = io.write(render)

      # True if `render` shows the warnings. Otherwise they go to standard error.
      #
      #: () -> bool
      def includes_warnings? = false

      #: () -> Array[String]
      def warning_lines = result.warnings.map { |code, message| "Warning (#{code}): #{message}" }

      private

      #: () -> Run::Folder
      def run = result.run
    end
  end
end
