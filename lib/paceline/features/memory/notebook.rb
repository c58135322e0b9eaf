# frozen_string_literal: true

module Paceline
  module Memory
    # What a soak has found so far: the key "soak" of run.json. It is written as it
    # comes, so that an interrupt loses nothing.
    class Notebook
      # @rbs @values: Hash[String, untyped]
      # @rbs @confidence: Float
      # @rbs @listener: (^(Hash[String, untyped]) -> void)?
      # @rbs @diagnosis: Diagnosis?

      # The block is given all values after each change.
      #
      #: (Hash[String, untyped], Float) ?{ (Hash[String, untyped]) -> void } -> void
      def initialize(values, confidence, &listener)
        @values = values
        @confidence = confidence
        @listener = listener
      end

      #: (String) -> untyped
      def [](key) = @values[key]

      #: (Hash[String, untyped]) -> void
      def note(values)
        @values = @values.merge(values)
        @diagnosis = nil
        @listener&.call(@values)
      end

      #: (String) -> Array[Hash[String, untyped]]
      def list(key) = self[key] || []

      #: () -> Array[Reading]
      def readings = list("readings").map { |values| Reading.new(values) }

      # The readings end for the "budget", the "requests" or the memory "limit", or because it is "decided".
      #
      #: () -> Diagnosis
      def diagnosis
        @diagnosis ||= Diagnosis.new(readings, patience: self["patience_s"] || Float::INFINITY,
          final: %w[budget requests limit].include?(self["ending"]), confidence: @confidence)
      end

      # The parts of memory that leak, if that is the diagnosis.
      #
      #: () -> Array[String]
      def leaking = (diagnosis.word == "leak") ? diagnosis.leaking : []
    end
  end
end
