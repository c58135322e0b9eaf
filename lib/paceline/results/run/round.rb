# frozen_string_literal: true

module Paceline
  module Run
    # A finished round of a stored run: what its round.json and its requests hold.
    class Round < Record
      attr_reader :dir #: String

      # One for each variant that took part. Each further group adds one more of the baseline.
      attr_reader :measurements #: Array[Measurement]

      # Nil if its files are damaged or cut short. `queries` has each variant's count, by name.
      #
      #: (String, ?Hash[String, Float]) -> Round?
      def self.read(dir, queries = {})
        json = read_json(File.join(dir, "round.json"))
        return unless json.is_a?(Hash)
        return if json["sizes"].to_h.any? { |name, size| File.size(File.join(dir, name)) < size }

        measurements = json.fetch("variants").each.with_index(1).map do |variant, number|
          path = File.join(dir, "#{variant.fetch("file", number)}.requests")
          count = queries[variant["name"]]
          read_part(count ? variant.merge("queries" => count) : variant, path)
        end
        new(json, dir, measurements)
      rescue JSON::ParserError, KeyError, SystemCallError
        nil
      end

      #: (Record::json, String) -> Measurement
      def self.read_part(json, path)
        part = Measurement.new(json, Tally.read(path), path)
        extra = part.extra_path
        part.tally.add_extra(Tally.read(extra)) if extra
        part
      end
      private_class_method :read_part

      #: (Record::json, String, Array[Measurement]) -> void
      def initialize(json, dir, measurements)
        @dir = dir
        @measurements = measurements.freeze
        super(json)
      end

      def index = required("index") #: Integer
      def seed = required("seed") #: Integer
      def seconds = required("seconds") #: Float
      def diagnostic? = raw("kind") == "diagnostic" #: bool

      # The CPU time that a quota withheld. It is zero where that is unknown.
      def throttled_s = raw("throttled_s").to_f #: Float

      # How many rounds ran at the same time, this one among them.
      def side_by_side = raw("side_by_side") || 1 #: Integer

      # How many times as much CPU time sharing a core cost. Nil if the variants took turns.
      def inflation = raw("inflation") #: Float?
      def shared_core? = !inflation.nil? #: bool

      # What a trial found against sharing a core.
      def by_turns_because = raw("by_turns_because") #: String?

      # True if the warm-up ran out of time.
      def warmup_unfinished? = raw("warmed_up") == false #: bool

      # The number of its folder. That is its index, unless a merge has moved it.
      def number = dir[/\d+\z/].to_i #: Integer

      #: (String) -> Array[Measurement]
      def of(name) = measurements.select { |part| part.name == name }

      # The baseline of a variant's group, and the variant. Empty if the variant had dropped out.
      #
      #: (String) -> Array[Measurement]
      def pair(name)
        part = of(name).first
        return [] unless part

        baseline = measurements.find { |other| other.group == part.group }
        [baseline || part, part]
      end
    end
  end
end
