# frozen_string_literal: true

module Paceline
  module Run
    # A finished round of a stored run.
    class Round
      attr_reader :dir #: String
      attr_reader :record #: Hash[String, untyped]

      # One for each variant that took part, and one more of the baseline for each further group.
      attr_reader :measurements #: Array[Measurement]

      # Nil if its files are damaged or cut short.
      #
      #: (String) -> Round?
      def self.read(dir)
        record = Folder.read_json(File.join(dir, "round.json"))
        return unless record.is_a?(Hash) && record["sizes"].to_h.all? { |name, size| File.size(File.join(dir, name)) >= size }

        measurements = record.fetch("variants").each_with_index.map do |variant, index|
          Measurement.new(variant, Tally.read(File.join(dir, "#{variant.fetch("file", index + 1)}.requests")))
        end
        new(dir, record, measurements)
      rescue JSON::ParserError, KeyError, SystemCallError
        nil
      end

      #: (String, Hash[String, untyped], Array[Measurement]) -> void
      def initialize(dir, record, measurements)
        @dir = dir
        @record = record
        @measurements = measurements
      end

      # The number of its folder. That is its index, unless a merge has moved it.
      #
      #: () -> Integer
      def number = dir[/\d+\z/].to_i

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
