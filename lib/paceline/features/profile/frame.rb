# frozen_string_literal: true

module Paceline
  module Profile
    # A method. Its origin is the app, a gem or Ruby's library, or nil if it is written in C.
    class Frame
      APP = "(the app)"
      RUBY = "(Ruby's library)"
      GC = "(garbage collection)"

      attr_reader :name #: String
      attr_reader :file #: String?
      attr_reader :origin #: String?
      attr_accessor :line #: Integer?

      #: (String, ?String?, ?Integer?, ?String?) -> void
      def initialize(name, file = nil, line = nil, origin = nil)
        @name = name
        @file = file
        @line = line
        @origin = origin
      end

      # Identifies the method, even after a change has moved its lines.
      #
      #: () -> Array[String?]
      def key = [name, file]

      #: () -> bool
      def app? = origin == APP

      #: () -> String
      def place = [file, line].compact.join(":")

      #: () -> Array[String | Integer | nil]
      def to_a = [name, file, line, origin]

      #: () -> Run::Record::json
      def to_h = {"name" => name, "file" => file, "line" => line, "origin" => origin}
    end
  end
end
