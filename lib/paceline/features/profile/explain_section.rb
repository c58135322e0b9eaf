# frozen_string_literal: true

module Paceline
  module Profile
    # What the diagnostic rounds of a comparison found.
    class ExplainSection < Report::Section
      # @rbs @diagnostic: Run::Folder
      # @rbs @options: Options
      # @rbs @analysis: ExplainAnalysis
      # @rbs @differences: Array[Difference]
      # @rbs @counted: Array[CountedQueries]

      #: (Report::Result) -> void
      def initialize(result)
        super
        @diagnostic = Run::Folder.new(result.run.dir, kind: :diagnostic)
        @options = Stored.explanation(result.run).options
        @analysis = ExplainAnalysis.new(result.run.dir)
        @differences = @analysis.differences(@diagnostic)
        names = Stored.explanation(result.run).variants
        variants = names.filter_map { |name| result.run.head.counts&.of(name) }
        @counted = variants.map { |variant| CountedQueries.new(variant, baseline) }
      end

      #: () -> Array[String]
      def sentences
        profiled = explanations(@differences.select(&:bounded?))
        @counted.filter_map(&:sentence) + profiled.map(&:sentence)
      end

      #: () -> Array[Table]
      def tables
        @counted.map(&:table).reject(&:empty?) + explanations(@differences).flat_map(&:tables)
      end

      #: () -> Array[[String, String]]
      def warnings
        @differences.reject(&:bounded?).map do |difference|
          rounds = Figures.count(difference.rounds, "round")
          ["not_explained", "#{difference.name} was profiled for #{rounds}, too few to tell " \
            "any method from the noise. Raise --budget, " \
            "or give --explain-rounds #{ExplainPolicy::FEWEST} or more."]
        end
      end

      #: () -> Array[Report::Exhibit]
      def exhibits
        @differences.map do |difference|
          captures = @analysis.captures(@diagnostic, difference.name)
          DiffFlameGraph.new(difference, captures).exhibit(@options, baseline)
        end
      end

      #: () -> Run::Record::json
      def to_h
        hashes = explanations(@differences).map(&:to_h)
        lists = %w[variants parts methods queries].to_h do |key|
          [key, hashes.flat_map { |hash| hash.fetch(key) }]
        end
        lists["queries"] = with_counts(lists.fetch("queries"))
        about = {"profiler" => @options.profiler, "rounds" => @diagnostic.rounds.size}
        {"explanation" => about.merge(lists)}
      end

      private

      #: () -> String
      def baseline = result.names.fetch(0)

      #: (Array[Difference]) -> Array[Explanation]
      def explanations(differences)
        differences.map do |difference|
          counted = @counted.any? { |queries| queries.name == difference.name }
          Explanation.new(difference, baseline, result.run.unit, counted: counted)
        end
      end

      # A query that both found has its exact count, and the profile's time.
      #
      #: (Array[Run::Record::json]) -> Array[Run::Record::json]
      def with_counts(profiled)
        rows = (@counted.flat_map(&:to_a) + profiled).group_by { _1.values_at("variant", "sql") }
        rows.values.map { |same| same.fetch(-1).merge(same.fetch(0).compact) }
      end
    end
  end
end
