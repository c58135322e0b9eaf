# frozen_string_literal: true

module Paceline
  module Profile
    # One variant against the baseline. The round is the unit, and all parts, methods
    # and queries that are looked at share one error rate, which holds at every look.
    class Difference
      PARTS = Charges::PARTS.merge(Ledger::REST => "queueing and the server").freeze #: Hash[String, String]

      # Nothing under this share of the baseline's time is looked at, or listed.
      LEAST = 0.0025

      # A method that explains a change stands many spreads out of its own noise.
      VARIANCE = 50.0

      attr_reader :name #: String

      # @rbs @pairs: Array[[Ledger, Ledger]]
      # @rbs @interval: Float
      # @rbs @paces: Array[Float]
      # @rbs @least: Float
      # @rbs @keys: Array[Ledger::key]
      # @rbs @alpha: Float
      # @rbs @changes: Hash[Ledger::key, Change]

      # Each pair is the baseline and the variant in one round. `interval` is the sampler's.
      #
      #: (String, Array[[Ledger, Ledger]], alpha: Float, interval: Float) -> void
      def initialize(name, pairs, alpha:, interval:)
        @name = name
        @pairs = pairs
        @interval = interval
        @paces = paces
        @changes = {}
        @least = means(Ledger::WHOLE).fetch(0) * LEAST
        @keys = pairs.flatten.flat_map { |ledger| ledger.amounts.keys }.uniq
          .select { |key| key[0] == "count" || means(key).max.to_f > @least }
        @alpha = alpha / [@keys.size, 1].max
      end

      #: () -> Integer
      def rounds = @pairs.size

      # Whether the rounds are enough for anything to stand out.
      #
      #: () -> bool
      def bounded? = whole.radius.finite?

      #: () -> Change
      def whole = change(Ledger::WHOLE)

      # All of them, so that they add up to the whole.
      #
      #: () -> Hash[String, Change]
      def parts = PARTS.keys.to_h { |part| [part, change(["part", part])] }

      # The app's own come first, as their times include those of the libraries that they call.
      #
      #: () -> Array[[Frame, Change]]
      def moved
        real = @keys.select { |key| key[0] == "method" && change(key).real? }
        real.sort_by { |key| [place(key).app? ? 0 : 1, -change(key).value.abs] }.map { |key| [place(key), change(key)] }
      end

      # Each with the change in its time, and in its count.
      #
      #: () -> Array[[Frame, Change, Change]]
      def queries
        all = @keys.select { |key| key[0] == "count" }.map do |key|
          [place(["query", key[1]]), change(["query", key[1]]), change(key)]
        end #: Array[[Frame, Change, Change]]
        all.select { |_, time, count| time.real? || count.real? }.sort_by { |_, time, _| -time.value.abs }
      end

      # Whether what is listed accounts for most of the change, or there is hardly any.
      #
      #: () -> bool
      def explained?
        views = moved.partition { |frame, _| frame.app? }
        named = views.map { |rows| rows.sum(0.0) { |_, change| change.value } }.max_by(&:abs).to_f
        nameless = parts.slice("gc", Ledger::REST).values.select(&:real?).sum(0.0, &:value)
        (whole.value - named - nameless).abs <= [whole.value.abs / 2, whole.before / 100].max
      end

      private

      # The machine's speed differs from round to round, but alike for both. These factors
      # take that out. Both do the same work, so it is counted in the baseline's requests.
      #
      #: () -> Array[Float]
      def paces
        times = @pairs.map { |before, after| (before[Ledger::WHOLE] + after[Ledger::WHOLE]) / before.requests }
        times.map { |time| Stats::Summary.mean(times) / time }
      end

      # The baseline's values by round, and the variant's.
      #
      #: (Ledger::key) -> Array[Array[Float]]
      def series(key)
        @pairs.zip(@paces).map do |pair, pace|
          pair.map { |ledger| ledger[key] * ((key[0] == "count") ? 1.0 : pace.to_f) / pair[0].requests }
        end.transpose
      end

      #: (Ledger::key) -> Array[Float]
      def means(key) = series(key).map { |values| Stats::Summary.mean(values) }

      #: (Ledger::key) -> Change
      def change(key)
        @changes[key] ||= begin
          spread = Stats::Summary.spread(series(key).transpose.map { |values| values.fetch(1) - values.fetch(0) })
          radius = [Stats::Sequence.new(alpha: @alpha, variance: VARIANCE).radius(rounds, spread), chance(key)].max
          Change.new(means(key).fetch(0), means(key).fetch(1), radius, (key[0] == "count") ? 1e-9 : @least)
        end
      end

      # A few samples can fall alike in every round. No interval is narrower than their own chance allows.
      #
      #: (Ledger::key) -> Float
      def chance(key)
        return 0.0 unless %w[method part].include?(key[0].to_s)

        sampled = @pairs.flatten.sum(0.0) { |ledger| ledger[key].abs }
        requests = @pairs.map { |before, _| before.requests }.sum #: Integer
        Math.sqrt(2.0 * Math.log(2.0 / @alpha) * sampled * @interval) / requests
      end

      # As the variant has it, if it has it at all.
      #
      #: (Ledger::key) -> Frame
      def place(key) = (@pairs.map(&:last) + @pairs.map(&:first)).filter_map { |ledger| ledger.places[key] }.fetch(0)
    end
  end
end
