# frozen_string_literal: true

module Paceline
  module Run
    # A finished round of a stored run.
    class Round
      attr_reader :dir #: String
      attr_reader :record #: Hash[String, untyped]

      # One for each variant that took part, and one more of the baseline for each further group.
      attr_reader :measurements #: Array[Measurement]

      #: (String) -> Round
      def self.read(dir)
        record = Folder.read_json(File.join(dir, "round.json"))
        measurements = record.fetch("variants").each_with_index.map do |variant, index|
          Measurement.new(variant, Tally.read(File.join(dir, "#{variant.fetch("file", index + 1)}.requests")))
        end
        new(dir, record, measurements)
      rescue JSON::ParserError, KeyError, SystemCallError
        raise InputError, "#{dir} is damaged: its round.json or its requests cannot be read. Remove that folder to open the rest."
      end

      #: (String, Hash[String, untyped], Array[Measurement]) -> void
      def initialize(dir, record, measurements)
        @dir = dir
        @record = record
        @measurements = measurements
      end

      #: (String) -> Array[Measurement]
      def of(name) = measurements.select { |part| part.record["name"] == name }

      # The baseline of a variant's group, and the variant. Empty if it had dropped out.
      #
      #: (String) -> Array[Measurement]
      def pair(name)
        part = of(name).first or return []
        [measurements.find { |other| other.record["group"] == part.record["group"] } || part, part]
      end
    end
  end
end
