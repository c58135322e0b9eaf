# frozen_string_literal: true

module Paceline
  module Profile
    # Compares one variant's profiles with the baseline's. The round is the unit. All the parts,
    # methods and queries that are tested share one error rate, which holds at every look.
    class Difference
      PARTS = Attribution::PARTS
        .merge(Breakdown::REST => "queueing and the server").freeze #: Hash[String, String]

      # Anything under this share of the baseline's time is not tested or listed.
      LEAST = 0.0025

      # The test is tuned for large effects: a method that explains a change is far above its noise.
      VARIANCE = 50.0

      attr_reader :name #: String

      # @rbs @pairs: Array[[Breakdown, Breakdown]]
      # @rbs @interval: Float
      # @rbs @speed_factors: Array[Float]
      # @rbs @least: Float
      # @rbs @keys: Array[Breakdown::Key]
      # @rbs @alpha: Float
      # @rbs @changes: Hash[Breakdown::Key, Change]

      # Each pair is the baseline and the variant in one round. `interval` is the sampler's.
      #
      #: (String, Array[[Breakdown, Breakdown]], alpha: Float, interval: Float) -> void
      def initialize(name, pairs, alpha:, interval:)
        @name = name
        @pairs = pairs
        @interval = interval
        @speed_factors = speed_factors
        @changes = {}
        @least = means(Breakdown::WHOLE).fetch(0) * LEAST
        keys = pairs.flatten.flat_map { |breakdown| breakdown.amounts.keys }.uniq
        @keys = keys.select { |key| key.kind == :count || means(key).max.to_f > @least }
        @alpha = alpha / [@keys.size, 1].max
      end

      #: () -> Integer
      def rounds = @pairs.size

      # True if there are enough rounds to tell a change from the noise.
      #
      #: () -> bool
      def bounded? = whole.radius.finite?

      #: () -> Change
      def whole = change(Breakdown::WHOLE)

      # Every part, changed or not, so that they add up to the whole.
      #
      #: () -> Hash[String, Change]
      def parts = PARTS.keys.to_h { |part| [part, change(Breakdown.part(part))] }

      # The app's own methods come first, as their times include the libraries that they call.
      #
      #: () -> Array[[Frame, Change]]
      def changed_methods
        keys = @keys.select { |key| key.kind == :method && change(key).beyond_noise? }
        sorted = keys.sort_by { |key| [place(key).app? ? 0 : 1, -change(key).value.abs] }
        sorted.map { |key| [place(key), change(key)] }
      end

      # Each query comes with the change in its time, and the change in its count.
      #
      #: () -> Array[[Frame, Change, Change]]
      def changed_queries
        all = @keys.select { |key| key.kind == :count }.map do |count|
          time = Breakdown::Key.new(:query, count.name, nil)
          [place(time), change(time), change(count)]
        end #: Array[[Frame, Change, Change]]
        changed = all.select { |_, time, count| time.beyond_noise? || count.beyond_noise? }
        changed.sort_by { |_, time, _| -time.value.abs }
      end

      # True if the listed changes account for most of the whole change, or that is very small.
      #
      #: () -> bool
      def explained?
        groups = changed_methods.partition { |frame, _| frame.app? }
        in_methods = groups.map { |rows| rows.sum(0.0) { |_, change| change.value } }.max_by(&:abs)
        elsewhere = parts.slice("gc", Breakdown::REST).values.select(&:beyond_noise?)
        unexplained = whole.value - in_methods.to_f - elsewhere.sum(0.0, &:value)
        unexplained.abs <= [whole.value.abs / 2, whole.before / 100].max
      end

      private

      # The machine's speed differs between rounds, but is the same for both variants. One factor
      # for each round removes that. Both do the same work, so the baseline's requests measure it.
      #
      #: () -> Array[Float]
      def speed_factors
        times = @pairs.map do |before, after|
          (before[Breakdown::WHOLE] + after[Breakdown::WHOLE]) / before.requests
        end
        times.map { |time| Stats::Summary.mean(times) / time }
      end

      # For each round, the baseline's and the variant's amount for one request.
      #
      #: (Breakdown::Key) -> Array[Array[Float]]
      def by_round(key)
        @pairs.map.with_index do |pair, round|
          factor = (key.kind == :count) ? 1.0 : @speed_factors.fetch(round)
          pair.map { |breakdown| breakdown[key] * factor / pair[0].requests }
        end
      end

      #: (Breakdown::Key) -> Array[Float]
      def means(key) = by_round(key).transpose.map { |values| Stats::Summary.mean(values) }

      #: (Breakdown::Key) -> Change
      def change(key)
        @changes[key] ||= begin
          spread = Stats::Summary.spread(by_round(key).map { |pair| pair.fetch(1) - pair.fetch(0) })
          radius = Stats::Sequence.new(alpha: @alpha, variance: VARIANCE).radius(rounds, spread)
          least = (key.kind == :count) ? 1e-9 : @least
          before, after = means(key)
          Change.new(before.to_f, after.to_f, [radius, sampling_error(key)].max, least)
        end
      end

      # A few samples can fall the same way in every round by chance.
      # So no interval may be narrower than the error of sampling.
      #
      #: (Breakdown::Key) -> Float
      def sampling_error(key)
        return 0.0 unless %i[method part].include?(key.kind)

        sampled = @pairs.flatten.sum(0.0) { |breakdown| breakdown[key].abs }
        requests = @pairs.map { |before, _| before.requests }.sum #: Integer
        Math.sqrt(2.0 * Math.log(2.0 / @alpha) * sampled * @interval) / requests
      end

      # The place in the variant's source, or else in the baseline's.
      #
      #: (Breakdown::Key) -> Frame
      def place(key)
        breakdowns = @pairs.map(&:last) + @pairs.map(&:first)
        breakdowns.filter_map { |breakdown| breakdown.places[key] }.fetch(0)
      end
    end
  end
end
