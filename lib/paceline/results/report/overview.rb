# frozen_string_literal: true

module Paceline
  module Report
    # The few things that a hurried reader needs after a result's sentences.
    class Overview
      attr_reader :tables #: Array[Table]

      # A heading and a paragraph for each, such as a finding and its remedy.
      attr_reader :entries #: Array[[String, String]]

      # A title and a text for each, to show as it is.
      attr_reader :listings #: Array[[String, String]]

      # Lines that follow, such as a count of what is left out.
      attr_reader :notes #: Array[String]

      #: (?tables: Array[Table], ?entries: Array[[String, String]],
      #    ?listings: Array[[String, String]], ?notes: Array[String]) -> void
      def initialize(tables: [], entries: [], listings: [], notes: [])
        @tables = tables.reject(&:empty?)
        @entries = entries
        @listings = listings
        @notes = notes
      end
    end
  end
end
