# frozen_string_literal: true

module Paceline
  module Memory
    # What a soak has found so far: the key "soak" of run.json.
    # Each change is written at once, so that an interrupt loses nothing.
    class SoakLog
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

      attr_reader :to_h #: Run::Record::json

      # @rbs @confidence: Float
      # @rbs @listener: (^(SoakLog) -> void)?
      # @rbs @diagnosis: Diagnosis?

      # The block is called after each change.
      #
      #: (Run::Record::json, Float) ?{ (SoakLog) -> void } -> void
      def initialize(values, confidence, &listener)
        @to_h = values
        @confidence = confidence
        @listener = listener
      end

      # Why the readings ended: "budget", "requests", "limit" (of memory) or "decided".
      def ending = to_h["ending"] #: String?
      def readings = Reading.list(to_h["readings"]) #: Array[Reading]
      def pools = Pool.list(to_h["pools"]) #: Array[Pool]
      def gc = GcSection::GcProfile.optional(to_h["gc"]) #: GcSection::GcProfile?
      def allocations = Allocations.list(to_h["allocations"]) #: Array[Allocations]

      # These are nil until their stage of the soak has run.
      def actions = to_h["actions"] && Action.list(to_h["actions"]) #: Array[Action]?
      def retained = to_h["retained"] && Retained.list(to_h["retained"]) #: Array[Retained]?

      #: (Run::Record::json) -> void
      def note(values)
        @to_h = to_h.merge(values)
        @diagnosis = nil
        @listener&.call(self)
      end

      #: () -> Diagnosis
      def diagnosis
        @diagnosis ||= Diagnosis.new(readings, patience: to_h["patience_s"] || Float::INFINITY,
          final: %w[budget requests limit].include?(ending.to_s), confidence: @confidence)
      end

      # The parts of memory that leak, if that is the diagnosis.
      #
      #: () -> Array[Reading::part]
      def leaking = (diagnosis.outcome == :leak) ? diagnosis.leaking : []
    end
  end
end
