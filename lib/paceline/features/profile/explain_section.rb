# frozen_string_literal: true

module Paceline
  module Profile
    # What the diagnostic rounds of a comparison found.
    class ExplainSection < Report::Section
      # @rbs @diagnostic: Run::Folder
      # @rbs @options: Options
      # @rbs @analysis: ExplainAnalysis
      # @rbs @differences: Array[Difference]

      #: (Report::Result) -> void
      def initialize(result)
        super
        @diagnostic = Run::Folder.new(result.run.dir, kind: :diagnostic)
        @options = Stored.explanation(result.run).options
        @analysis = ExplainAnalysis.new(result.run.dir)
        @differences = @analysis.differences(@diagnostic)
      end

      #: () -> Array[String]
      def sentences = explanations(@differences.select(&:bounded?)).map(&:sentence)

      #: () -> Array[Table]
      def tables = explanations(@differences).flat_map(&:tables)

      #: () -> Array[[String, String]]
      def warnings
        @differences.reject(&:bounded?).map do |difference|
          rounds = Figures.count(difference.rounds, "round")
          ["not_explained", "#{difference.name} was profiled for #{rounds}, too few to tell " \
            "any method from the noise. Give --explain-rounds #{ExplainPolicy::FEWEST} or more."]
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
        about = {"profiler" => @options.profiler, "rounds" => @diagnostic.rounds.size}
        {"explanation" => about.merge(lists)}
      end

      private

      #: () -> String
      def baseline = result.names.fetch(0)

      #: (Array[Difference]) -> Array[Explanation]
      def explanations(differences)
        differences.map { |difference| Explanation.new(difference, baseline, result.run.unit) }
      end
    end
  end
end
