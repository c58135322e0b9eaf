# frozen_string_literal: true

require "json"

module Paceline
  module Run
    # A run, read from its folder alone.
    class Folder
      FORMAT = 1

      attr_reader :dir #: String
      attr_reader :head #: Hash[String, untyped]

      # The finished ones.
      attr_reader :rounds #: Array[Round]

      #: (String) -> Hash[String, untyped]
      def self.read_json(path) = JSON.parse(File.read(path, encoding: "UTF-8"))

      #: (String) -> void
      def initialize(dir)
        @dir = dir
        @rounds = []
        reload
      end

      # Reads what has been written since.
      #
      #: () -> self
      def reload
        @head = read_head
        known = rounds.to_h { |round| [round.dir, round] }
        @rounds = Dir.glob("rounds/*/round.json", base: dir).sort.map do |path|
          File.dirname(File.join(dir, path)).then { |folder| known[folder] || Round.new(folder) }
        end
        self
      end

      #: () -> Hash[String, untyped]
      def settings = head.fetch("plan").fetch("settings")

      #: () -> Array[String]
      def variants = head.fetch("plan").fetch("variants").map { |variant| variant.fetch("name") }

      #: () -> Array[String]
      def endpoints = head.fetch("plan").fetch("scenario").fetch("endpoints")

      #: () -> Array[Metric]
      def metrics
        names = head.fetch("plan")["metrics"] or return Metric::USUAL
        names.flat_map { |name| Metric::ALL.select { |metric| metric.name == name } }
      end

      # One variant's part of each round.
      #
      #: (Integer) -> Array[Measurement]
      def measurements(variant) = rounds.flat_map { |round| round.of(variants.fetch(variant)) }

      private

      #: () -> Hash[String, untyped]
      def read_head
        head = Folder.read_json(File.join(dir, "run.json"))
        raise KeyError unless head.is_a?(Hash) && head["format"].is_a?(Integer)
        return head if head["format"] <= FORMAT && head.fetch("plan")

        raise InputError, "#{dir} is a run of format #{head["format"]}, and this Paceline reads up to #{FORMAT}. Update Paceline."
      rescue SystemCallError, JSON::ParserError, KeyError
        raise InputError, "#{dir} is no run: it has no readable run.json. Name a folder that Paceline wrote."
      end
    end
  end
end
