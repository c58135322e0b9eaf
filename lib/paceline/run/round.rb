# frozen_string_literal: true

module Paceline
  module Run
    # A finished round of a stored run.
    class Round
      attr_reader :dir #: String
      attr_reader :record #: Hash[String, untyped]

      # One for each variant, in the plan's order.
      attr_reader :measurements #: Array[Measurement]

      #: (String) -> void
      def initialize(dir)
        @dir = dir
        @record = Folder.read_json(File.join(dir, "round.json"))
        @measurements = record.fetch("variants").each_with_index.map do |variant, index|
          Measurement.new(variant, Tally.read(File.join(dir, "#{index + 1}.requests")))
        end
      rescue JSON::ParserError, KeyError, SystemCallError
        raise InputError, "#{dir} is damaged: its round.json or its requests cannot be read. Remove that folder to open the rest."
      end
    end
  end
end
