# frozen_string_literal: true

require "json"

module Paceline
  module Run
    # A run, read from its folder alone.
    class Folder
      FORMAT = 1

      attr_reader :dir #: String
      attr_reader :head #: Hash[String, untyped]

      # The finished ones of one kind. Only timed rounds carry a verdict.
      attr_reader :rounds #: Array[Round]

      # @rbs @kind: Symbol

      # What the folders of such rounds have before their number.
      #
      #: (Symbol) -> String
      def self.prefix(kind) = (kind == :timed) ? "" : "#{kind}-"

      #: (String) -> Hash[String, untyped]
      def self.read_json(path) = JSON.parse(File.read(path, encoding: "UTF-8"))

      #: (String, ?kind: Symbol) -> void
      def initialize(dir, kind: :timed)
        @dir = dir
        @kind = kind
        @rounds = []
        reload
      end

      # Reads what has been written since.
      #
      #: () -> self
      def reload
        @head = read_head
        @rounds = head["series"] ? Series.new(self).rounds : read_rounds
        self
      end

      #: () -> Hash[String, untyped]
      def settings = head.fetch("plan").fetch("settings")

      #: () -> Array[String]
      def variants = head.fetch("plan").fetch("variants").map { |variant| variant.fetch("name") }

      #: () -> Array[String]
      def endpoints = head.fetch("plan").fetch("scenario").fetch("endpoints")

      # What one sample is: a request, a run of a command, an iteration or a value.
      #
      #: () -> String
      def unit = head.fetch("plan").fetch("unit", "request")

      # Whether the variants' values belong together round by round.
      #
      #: () -> bool
      def paired? = head.fetch("paired", true)

      # What tells its host from another.
      #
      #: () -> Array[untyped]
      def machine = [head["hostname"], *head["host"].to_h.values_at("system", "cpu", "cores")]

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

      # A crash or a broken copy can damage a round. The others still count, with a warning.
      #
      #: () -> Array[Round]
      def read_rounds
        known = rounds.to_h { |round| [round.dir, round] }
        folders = Dir.glob("rounds/#{Folder.prefix(@kind)}[0-9]*/round.json", base: dir)
          .map { |path| File.dirname(File.join(dir, path)) }
        whole = folders.filter_map { |folder| known[folder] || Round.read(folder) }
        damaged = (folders - whole.map(&:dir)).map { |folder| "#{folder} is damaged: its round.json or its requests cannot be read." }
        raise InputError, "#{damaged.first} Copy the run again, or remove that folder." if whole.empty? && damaged.any?

        head["notes"] = head["notes"].to_a + damaged.map { |message| ["damaged_round", "#{message} It does not count."] }
        whole.sort_by(&:number)
      end

      #: () -> Hash[String, untyped]
      def read_head
        head = Folder.read_json(File.join(dir, "run.json"))
        raise KeyError unless head.is_a?(Hash) && head["format"].is_a?(Integer)
        return head if head["format"] <= FORMAT && head.fetch("plan").is_a?(Hash)
        raise KeyError if head["format"] <= FORMAT

        raise InputError, "#{dir} is a run of format #{head["format"]}, and this Paceline reads up to #{FORMAT}. Update Paceline."
      rescue SystemCallError, JSON::ParserError, KeyError
        if File.directory?(dir) && Dir.glob("rounds/*/round.json", base: dir).any?
          raise InputError, "#{dir} is a damaged run: it has rounds, but no readable run.json. Copy that file again."
        end

        raise InputError, "#{dir} is no run: it has no readable run.json. Name a folder that Paceline wrote."
      end
    end
  end
end
