# frozen_string_literal: true

module Paceline
  module Memory
    # What a soak has found so far: the key "soak" of run.json. It is written as it
    # comes, so that an interrupt loses nothing.
    class Notebook
      # How much memory one action of the scenario leaves behind.
      class Action < Run::Record
        def name = required("name") #: String
        def endpoints = required("endpoints") #: Array[Integer]
        def bytes_per_request = required("bytes_per_request") #: Float
      end

      # A line of code whose objects stay in memory.
      class Retained < Run::Record
        def place = "#{raw("file")}:#{raw("line")}" #: String
        def endpoint = required("endpoint") #: Integer
        def class_name = raw("class").to_s #: String
        def objects_per_request = raw("objects_per_request") #: Float
        def bytes_per_request = required("bytes_per_request") #: Integer
      end

      # The objects that one request to an endpoint allocates.
      class Allocations < Run::Record
        def endpoint = required("endpoint") #: Integer
        def objects = required("objects") #: Integer
      end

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

      # Why the readings ended: "budget", "requests", "limit" (of memory) or "decided".
      def ending = @values["ending"] #: String?
      def pools = @values["pools"] #: Array[Hash[String, Integer]]
      def gc = GcSection::GcProfile.optional(@values["gc"]) #: GcSection::GcProfile?
      def allocations = Allocations.list(@values["allocations"]) #: Array[Allocations]

      # These are nil until their stage of the soak has run.
      def actions = @values["actions"] && Action.list(@values["actions"]) #: Array[Action]?
      def retained = @values["retained"] && Retained.list(@values["retained"]) #: Array[Retained]?

      #: (Hash[String, untyped]) -> void
      def note(values)
        @values = @values.merge(values)
        @diagnosis = nil
        @listener&.call(@values)
      end

      #: () -> Array[Reading]
      def readings = @values["readings"].to_a.map { |values| Reading.new(values) }

      #: () -> Diagnosis
      def diagnosis
        @diagnosis ||= Diagnosis.new(readings, patience: @values["patience_s"] || Float::INFINITY,
          final: %w[budget requests limit].include?(ending.to_s), confidence: @confidence)
      end

      # The parts of memory that leak, if that is the diagnosis.
      #
      #: () -> Array[String]
      def leaking = (diagnosis.word == "leak") ? diagnosis.leaking : []
    end
  end
end
