# frozen_string_literal: true

module Paceline
  module Profile
    # A method. Its origin is the app, a gem or Ruby's library, and nil for one written in C.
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

      # What stays the same when a change moves its lines.
      #
      #: () -> Array[String?]
      def key = [name, file]

      #: () -> bool
      def app? = origin == APP

      #: () -> String
      def place = [file, line].compact.join(":")

      #: () -> Array[untyped]
      def to_a = [name, file, line, origin]

      #: () -> Hash[String, untyped]
      def to_h = {"name" => name, "file" => file, "line" => line, "origin" => origin}
    end
  end
end
