# frozen_string_literal: true

module Paceline
  module Init
    # A candidate for an action: one GET, and the values that its path can take.
    class Page
      # @rbs!
      #   type row = Hash[String, String]

      attr_reader :name #: String
      attr_reader :weight #: Integer

      # The path, with a `{{column}}` for each value of a row.
      attr_reader :pattern #: String
      attr_reader :rows #: Array[row]

      # Rows to fall back on if none of its own works.
      attr_reader :fallback_rows #: Array[row]
      attr_reader :problem #: String?

      #: (String, Integer, String, Array[row], ?fallback_rows: Array[row],
      #    ?problem: String?) -> void
      def initialize(name, weight, pattern, rows, fallback_rows: [], problem: nil)
        @name = name
        @weight = weight
        @pattern = pattern
        @rows = rows
        @fallback_rows = fallback_rows
        @problem = problem
      end

      #: (Array[row]) -> Page
      def with(rows) = Page.new(name, weight, pattern, rows)

      #: (Integer) -> Page
      def weighted(weight) = Page.new(name, weight, pattern, rows, problem: problem)

      #: (String) -> Page
      def left_out(problem) = Page.new(name, weight, pattern, rows, problem: problem)

      #: (row) -> String
      def path(row) = Scenario::Template.new(pattern).url(Scenario::Draws.new({}, 0, known: row))

      #: () -> Array[String]
      def paths = rows.map { |row| path(row) }
    end
  end
end
