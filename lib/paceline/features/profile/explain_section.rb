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
      def sentences = accounts(@differences.select(&:bounded?)).map(&:sentence)

      #: () -> Array[Table]
      def tables = accounts(@differences).flat_map(&:tables)

      #: () -> Array[[String, String]]
      def warnings
        @differences.reject(&:bounded?).map do |difference|
          ["not_explained", "#{difference.name} was profiled for #{Figures.count(difference.rounds, "round")}, " \
            "too few to tell any method from the noise. Give --explain-rounds #{ExplainPolicy::FEWEST} or more."]
        end
      end

      #: () -> Array[Report::Exhibit]
      def exhibits
        @differences.map do |difference|
          DiffFlame.new(difference, @analysis.captures(@diagnostic, difference.name)).exhibit(@options, baseline)
        end
      end

      #: () -> Hash[String, untyped]
      def to_h
        hashes = accounts(@differences).map(&:to_h)
        lists = %w[variants parts methods queries].to_h { |key| [key, hashes.flat_map { |hash| hash.fetch(key) }] }
        {"explanation" => {"profiler" => @options.profiler, "rounds" => @diagnostic.rounds.size, **lists}}
      end

      private

      #: () -> String
      def baseline = result.names.fetch(0)

      #: (Array[Difference]) -> Array[Explanation]
      def accounts(differences) = differences.map { |difference| Explanation.new(difference, baseline, result.run.unit) }
    end
  end
end
