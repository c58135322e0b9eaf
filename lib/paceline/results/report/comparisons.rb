# frozen_string_literal: true

module Paceline
  module Report
    # All of a run's comparisons, in three families: the primary metric, the other metrics, and
    # the endpoints. The confidence holds for each family as a whole.
    class Comparisons
      # @rbs @run: Run::Folder
      # @rbs @variants: Array[Integer]
      # @rbs @metric: Metric
      # @rbs @primary: Array[Comparison]?
      # @rbs @secondary: Array[Comparison]?
      # @rbs @endpoints: Array[Comparison]?
      # @rbs @focus: Array[Integer]?

      # `variants` are those to set against the baseline.
      #
      #: (Run::Folder, ?Array[Integer]) -> void
      def initialize(run, variants = (1...run.variants.size).to_a)
        @variants = variants
        @run = run
        @metric = run.settings.metric
      end

      #: () -> Array[Comparison]
      def primary = (@primary ||= family([[@metric, nil]], primary: true))

      #: () -> Array[Comparison]
      def secondary
        @secondary ||= family((@run.metrics.select(&:judged) - [@metric]).map { [_1, nil] })
      end

      # False for a command: it has one endpoint, which would only repeat the total.
      #
      #: () -> bool
      def by_endpoint? = @run.unit == "request" || @run.endpoints.size > 1

      #: () -> Array[Comparison]
      def endpoints
        return [] unless by_endpoint?

        @endpoints ||= begin
          seen = @run.measurements(0).flat_map { |part| part.tally.by_endpoint.keys }.uniq.sort
          groups = seen.partition { |endpoint| focus.include?(endpoint) }.reject(&:empty?)
          found = groups.flat_map { |own| among(own, parts: groups.size) }
          found.sort_by { |one| [one.variant, one.endpoint.to_i] }
        end
      end

      # These endpoints as a family of their own. Choose them before the first round.
      #
      #: (Array[Integer], ?parts: Integer) -> Array[Comparison]
      def among(endpoints, parts: 1)
        family(endpoints.map { |endpoint| [Metric.fetch("mean_ms"), endpoint] }, parts: parts)
      end

      # The endpoints that got extra requests. They were chosen before the first round, so they
      # can have half of the endpoints' error rate to themselves.
      #
      #: () -> Array[Integer]
      def focus = (@focus ||= @run.measurements(0).flat_map { |part| part.tally.extra.keys }.uniq)

      #: () -> Array[Comparison]
      def all = primary + secondary + endpoints

      #: (Integer, Metric, ?Integer?) -> Comparison?
      def find(variant, metric, endpoint = nil)
        all.find { _1.variant == variant && _1.metric == metric && _1.endpoint == endpoint }
      end

      # The baseline's value and the variant's, for each round in which both have one.
      # With `shown`, they are the values for each request, as in the tables.
      #
      # A count of zero has no ratio. It is replaced by half of one in all of the round's requests,
      # or in the hundred iterations to which a block's counts are rounded. Two zeros are a tie.
      #
      #: (Integer, Metric, Integer?, ?shown: bool) -> Array[[Float, Float]]
      def pairs(variant, metric, endpoint, shown: false)
        @run.rounds.filter_map do |round|
          parts = round.pair(@run.variants.fetch(variant))
          before, after = parts.map do |part|
            shown ? part.value(metric, endpoint) : part.comparable(metric, endpoint)
          end
          next unless before && after
          next [before, after] if before.positive? && after.positive?

          half = (@run.unit == "iteration") ? 0.005 : parts.fetch(0).per_request(0.5)
          [[before, half].max, [after, half].max] if metric.exact
        end
      end

      # What the interval of those pairs must allow for.
      #
      #: (Integer, Metric, Integer?) -> Stats::Allowance
      def allowance(variant, metric, endpoint) = Allowances.new(@run).for(variant, metric, endpoint)

      private

      # The questions get one of so many `parts` of their family's error rate.
      #
      #: (Array[[Metric, Integer?]], ?primary: bool, ?parts: Integer) -> Array[Comparison]
      def family(questions, primary: false, parts: 1)
        size = @variants.size * questions.size * parts
        @variants.product(questions).filter_map do |variant, (metric, endpoint)|
          judge = judge(metric, size)
          verdict = verdict(judge, variant, metric, endpoint)
          next unless verdict

          Comparison.new(variant: variant, metric: metric, endpoint: endpoint, primary: primary,
            judge: judge, verdict: verdict)
        end
      end

      # A larger family gets a wider mixture. It then finds large changes as early as a single
      # comparison does, at little cost in later rounds.
      #
      #: (Metric, Integer) -> Stats::Judge
      def judge(metric, size)
        Stats::Judge.new(confidence: @run.settings.confidence, margin: @run.settings.margin,
          family: size, variance: Stats::Sequence::VARIANCE * size,
          higher_is_better: metric.higher_is_better, exact: metric.exact)
      end

      #: (Stats::Judge, Integer, Metric, Integer?) -> Stats::Verdict?
      def verdict(judge, variant, metric, endpoint)
        if @run.paired?
          pairs = pairs(variant, metric, endpoint)
          allowance = allowance(variant, metric, endpoint)
          judge.paired(pairs.map(&:first), pairs.map(&:last), allowance) if pairs.any?
        else
          sides = [0, variant].map do |side|
            @run.measurements(side).filter_map { |part| part.comparable(metric, endpoint) }
          end
          usable = sides.all? { |values| values.any? && values.all?(&:positive?) }
          judge.unpaired(sides.fetch(0), sides.fetch(1)) if usable
        end
      end
    end
  end
end
