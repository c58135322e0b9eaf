# frozen_string_literal: true

module Paceline
  module Run
    # A run, read from its folder alone.
    class Folder
      attr_reader :dir #: String
      attr_reader :head #: Head

      # The finished rounds of one kind. Only timed rounds carry a verdict.
      attr_reader :rounds #: Array[Round]

      # @rbs @kind: Symbol
      # @rbs @queries: Hash[String, Float]?
      # @rbs @damaged: Array[String]

      # The start of the folder name of a round of that kind.
      #
      #: (Symbol) -> String
      def self.prefix(kind) = (kind == :timed) ? "" : "#{kind}-"

      #: (String, ?kind: Symbol) -> void
      def initialize(dir, kind: :timed)
        @dir = dir
        @kind = kind
        @rounds = []
        @damaged = []
        reload
      end

      # Reads what has been written since the last time.
      #
      #: () -> self
      def reload
        @head = Head.read(dir)
        @queries = nil
        @rounds = series? ? Series.new(self).rounds : read_rounds
        self
      end

      def command = head.command #: String
      def ending = head.ending #: Ending
      def host = head.host #: HostFacts
      def paired? = head.paired? #: bool
      def plan = head.plan #: StoredPlan
      def settings = plan.settings #: Settings
      def variants = plan.variants.map(&:name) #: Array[String]
      def endpoints = plan.endpoints #: Array[String]
      def unit = plan.unit #: String

      #: () -> Array[Metric]
      def metrics = queries.empty? ? plan.metrics : plan.metrics | [Metric.named("queries")]

      # True if the measurements were made elsewhere, and read by `judge` or `import`.
      def series? = !head.series.nil? #: bool

      # The unit of the numbers that --extract found, if they had one.
      def value_unit = rounds.first&.measurements&.first&.raw("value_unit") #: String?

      # The stored warnings, and one for each damaged round.
      #
      #: () -> Array[Head::note]
      def notes
        head.notes + @damaged.map do |message|
          ["damaged_round", "#{message} It does not count."] #: Head::note
        end
      end

      # One variant's part of each round.
      #
      #: (Integer) -> Array[Measurement]
      def measurements(variant)
        names = variants
        rounds.flat_map { |round| round.of(names.fetch(variant)) }
      end

      # Where the rounds were measured. Those that no shard lists are this run's own.
      #
      #: () -> Array[Place]
      def places
        listed = head.shards
        rest = rounds.map(&:number) - listed.flat_map(&:rounds)
        return listed if rest.empty? && listed.any?

        own = {"host" => head.hostname, "shard" => head.invocation&.shard, "rounds" => rest}
        [*listed, Place.new(own)]
      end

      private

      # Timed rounds do not count queries. Each variant's figure comes from the counts before them.
      #
      #: () -> Hash[String, Float]
      def queries = (@queries ||= head.counts&.queries(variants.fetch(0)).to_h)

      # A crash or a broken copy can damage a round. The others still count, with a warning.
      #
      #: () -> Array[Round]
      def read_rounds
        known = rounds.to_h { |round| [round.dir, round] }
        paths = Dir.glob("rounds/#{Folder.prefix(@kind)}[0-9]*/round.json", base: dir)
        folders = paths.map { |path| File.dirname(File.join(dir, path)) }
        whole = folders.filter_map { |folder| known[folder] || Round.read(folder, queries) }
        @damaged = (folders - whole.map(&:dir)).map do |folder|
          "#{folder} is damaged: its round.json or its requests cannot be read."
        end
        return whole.sort_by(&:number) if whole.any? || @damaged.empty?

        raise InputError.new(@damaged.first, code: :bad_run,
          remedy: "Copy the run again, or remove that folder.")
      end
    end
  end
end
