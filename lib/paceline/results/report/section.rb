# frozen_string_literal: true

module Paceline
  module Report
    # What a feature adds to the result of any command. Every format shows it.
    class Section
      attr_reader :result #: Result

      #: (Result) -> void
      def initialize(result)
        @result = result
      end

      #: () -> Array[String]
      def sentences = []

      # The outcome that one of its sentences tells of, which gives it its colour on a terminal.
      #
      #: (String) -> Symbol?
      def mood(sentence) = nil

      # What the short text of two variants says under its table, each in a line or two.
      #
      #: () -> Array[String]
      def highlights = []

      #: () -> Array[Table]
      def tables = []

      #: () -> Array[[String, String]]
      def warnings = []

      #: () -> Array[Exhibit]
      def exhibits = []

      # More keys for the JSON.
      #
      #: () -> Hash[String, untyped]
      def to_h = {}
    end
  end
end
