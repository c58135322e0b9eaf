# frozen_string_literal: true

module Paceline
  module Ci
    # One variant against one limit. A bound stands in for the baseline's values,
    # so that both kinds of limit are judged alike.
    class LimitCheck
      # A change that equals the limit, apart from rounding, is within it.
      ROUNDING = 1e-9

      # A ratio needs a count above zero, so this stands in for a count of zero.
      NEAR_ZERO = 0.001

      attr_reader :limit #: Limit
      attr_reader :variant #: Integer

      # Nil if nothing was measured.
      attr_reader :verdict #: Stats::Verdict?

      # @rbs @result: Report::Result
      # @rbs @judge: Stats::Judge
      # @rbs @pairs: Array[[Float, Float]]

      # `family` is the number of checks that share the error rate.
      #
      #: (Report::Result, Integer, Limit, Integer) -> void
      def initialize(result, variant, limit, family)
        @result = result
        @variant = variant
        @limit = limit
        @judge = Stats::Judge.new(confidence: result.run.settings.confidence, margin: 0.0,
          family: family, variance: Stats::Sequence::VARIANCE * family,
          higher_is_better: limit.metric.higher_is_better, exact: limit.metric.exact)
        @pairs = pairs
        before = @pairs.map { |baseline, _| above_zero(limit.bound || baseline) }
        after = @pairs.map { |_, value| above_zero(value) }
        @verdict = (@judge.paired(before, after, allowance) if @pairs.any?)
      end

      #: () -> String
      def name = @result.names.fetch(variant)

      #: () -> String
      def label = limit.label(@result.run.unit)

      # What the interval says: exceeded, within or undecided.
      #
      #: () -> Symbol
      def interval_outcome
        least, most = interval_as_worsening
        return :undecided unless least && most
        return :exceeded if least > allowed

        (most <= allowed) ? :within : :undecided
      end

      # The interval's outcome, unless the comparison was unfair.
      #
      #: () -> Symbol
      def outcome = unfair_advantage ? :undecided : interval_outcome

      # Describes an unfair advantage of the side that the interval favours, if it had one.
      #
      #: () -> String?
      def unfair_advantage
        found = verdict
        return if !found || limit.bound || interval_outcome == :undecided

        comparison = Report::Comparison.new(variant: variant, metric: limit.metric,
          endpoint: endpoint, primary: false, verdict: found, judge: @judge)
        return @result.advantage(variant, 0, comparison) if interval_outcome == :within

        @result.advantage(0, variant, comparison)
      end

      # The baseline's mean and the variant's.
      #
      #: () -> Array[Float?]
      def values
        sides = [@pairs.map(&:first), @pairs.map(&:last)]
        sides.map { |side| Stats::Summary.mean(side) if side.any? }
      end

      # The total number of rounds that would decide it at this spread, or nil if too many.
      #
      #: () -> Integer?
      def rounds_needed
        found = verdict
        return unless found

        edge = 1 + (limit.metric.higher_is_better ? -[allowed, 0.99].min : allowed)
        beyond = Stats::Verdict.new(centre: Math.log((1 + found.change) / edge), radius: 0.0,
          rounds: found.rounds, spread: found.spread, margin: 0.0, higher_is_better: false)
        @judge.rounds_needed(beyond, useful: false)
      end

      # True if there is no interval worth showing. A wide one is, if it settles the limit.
      #
      #: () -> bool
      def vague? = interval_outcome == :undecided && verdict&.vague? != false

      # The change and its interval. For a bound, the value and its interval.
      #
      #: () -> Table::row
      def cells
        found = verdict
        return [Cell::NONE, Cell::Note.new("not measured")] unless found

        return [Cell::UNKNOWN, Cell::Note.new("too few rounds")] if vague?

        interval = Cell::Interval.new(found.low.to_f, found.high.to_f)
        return [Cell::Change.new(found.change), interval] unless limit.bound

        [amount(found.change), Cell::Span.new(amount(interval.low), amount(interval.high))]
      end

      #: () -> Run::Record::json
      def to_h
        before, after = values.map { |value| value&.round(4) }
        {
          "variant" => name, **limit.to_h, "baseline" => before, "value" => after,
          "change" => verdict&.change&.round(6), "low" => verdict&.low&.floor(6),
          "high" => verdict&.high&.ceil(6), "outcome" => outcome.to_s
        }
      end

      private

      #: () -> Float
      def allowed = limit.share.to_f + ROUNDING

      #: (Float) -> Float
      def above_zero(value) = value.zero? ? NEAR_ZERO : value

      #: () -> Integer?
      def endpoint = limit.endpoint&.then { |name| @result.run.endpoints.index(name) }

      #: () -> Array[[Float, Float]]
      def pairs
        return Counts.new(@result.run.dir, limit.metric).pairs(name, endpoint) if limit.counted?

        @result.comparisons.pairs(variant, limit.metric, endpoint, shown: !limit.bound.nil?)
      end

      # A bound is compared with the variant alone.
      #
      #: () -> Stats::Allowance
      def allowance
        return Stats::Allowance::NONE if limit.bound || limit.counted?

        @result.comparisons.allowance(variant, limit.metric, endpoint)
      end

      # The interval's ends, turned so that more is worse.
      #
      #: () -> Array[Float]
      def interval_as_worsening
        ends = [verdict&.low, verdict&.high].compact
        limit.metric.higher_is_better ? ends.map(&:-@).reverse : ends
      end

      # The value that lies this far from the bound.
      #
      #: (Float) -> Cell::Amount
      def amount(change)
        Cell::Amount.new([limit.bound.to_f, NEAR_ZERO].max * (1 + change), limit.metric.unit)
      end
    end
  end
end
