# frozen_string_literal: true

module Paceline
  module Report
    # All of a run's comparisons, in three families that each keep the error rate:
    # the primary metric, the other metrics, and the endpoints.
    class Comparisons
      # @rbs @run: Run::Folder
      # @rbs @variants: Array[Integer]
      # @rbs @metric: Metric
      # @rbs @primary: Array[Comparison]?
      # @rbs @secondary: Array[Comparison]?
      # @rbs @endpoints: Array[Comparison]?

      # `variants` are those to set against the baseline.
      #
      #: (Run::Folder, ?Array[Integer]) -> void
      def initialize(run, variants = (1...run.variants.size).to_a)
        @variants = variants
        @run = run
        @metric = Metric.fetch(run.settings.fetch("metric"))
      end

      #: () -> Array[Comparison]
      def primary = (@primary ||= family([[@metric, nil]], primary: true))

      #: () -> Array[Comparison]
      def secondary = (@secondary ||= family((@run.metrics.select(&:judged) - [@metric]).map { |metric| [metric, nil] }))

      #: () -> Array[Comparison]
      def endpoints
        @endpoints ||= begin
          seen = @run.measurements(0).flat_map { |part| part.tally.by_endpoint.keys }.uniq.sort
          family(seen.map { |endpoint| [Metric.fetch("mean_ms"), endpoint] })
        end
      end

      #: () -> Array[Comparison]
      def all = primary + secondary + endpoints

      #: (Integer, Metric, ?Integer?) -> Comparison?
      def find(variant, metric, endpoint = nil)
        all.find { |comparison| comparison.variant == variant && comparison.metric == metric && comparison.endpoint == endpoint }
      end

      private

      # The larger a family, the wider its mixture. That lets it speak of large
      # changes as early as a single comparison can, at little cost later.
      #
      #: (Array[[Metric, Integer?]], ?primary: bool) -> Array[Comparison]
      def family(questions, primary: false)
        size = @variants.size * questions.size
        @variants.product(questions).filter_map do |variant, (metric, endpoint)|
          judge = Stats::Judge.new(confidence: @run.settings.fetch("confidence"), margin: @run.settings.fetch("margin"),
            family: size,
            variance: Stats::Sequence::VARIANCE * size, higher_is_better: metric.higher_is_better, exact: metric.exact)
          pairs = pairs(variant, metric, endpoint)
          next if pairs.empty?

          Comparison.new(variant: variant, metric: metric, endpoint: endpoint, primary: primary, judge: judge,
            verdict: judge.paired(pairs.map(&:first), pairs.map(&:last)))
        end
      end

      # A round counts if both have a value. A count can be zero: two zeros are a
      # tie, and a single zero stands as half of one in all of the round's requests.
      #
      #: (Integer, Metric, Integer?) -> Array[[Float, Float]]
      def pairs(variant, metric, endpoint)
        @run.rounds.filter_map do |round|
          parts = round.pair(@run.variants.fetch(variant))
          before, after = parts.map { |part| part.comparable(metric, endpoint) }
          next unless before && after
          next [before, after] if before.positive? && after.positive?

          half = parts.fetch(0).per_request(0.5)
          [[before, half].max, [after, half].max] if metric.exact
        end
      end
    end
  end
end
