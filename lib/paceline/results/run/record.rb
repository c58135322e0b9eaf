# frozen_string_literal: true

require "json"

module Paceline
  module Run
    # A frozen, typed view of one JSON object in a run folder. A subclass has one reader for each
    # key that the code needs. All other keys are kept, so `to_h` loses nothing.
    class Record
      # @rbs!
      #   type json = Hash[String, untyped]

      # The object as it is stored.
      attr_reader :to_h #: json

      #: (String) -> json
      def self.read_json(path) = JSON.parse(File.read(path, encoding: "UTF-8"), freeze: true)

      #: (Array[json]?) -> Array[instance]
      def self.list(objects) = objects.to_a.map { |object| new(object) }

      #: (json?) -> instance?
      def self.optional(object) = object && new(object)

      # A missing object reads as an empty one.
      #
      #: (json?) -> void
      def initialize(object)
        @to_h = object.to_h.dup.freeze
        freeze
      end

      # The JSON under a key. A feature passes its own key to its own subclass of Record.
      #
      #: (String) -> untyped
      def raw(key) = to_h[key]

      private

      #: (String) -> untyped
      def required(key) = to_h.fetch(key)
    end
  end
end
