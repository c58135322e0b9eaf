# frozen_string_literal: true

module Paceline
  module Report
    # Finds what the interval of a time must allow for: the doubt that is left after the correction
    # for a shared core, and the major GCs that fell into one variant's round and not the other's.
    class Allowances
      # The metrics that a shared core's correction has changed, and those of them that are sums.
      TIMES = /_ms\z|\Athroughput_rps\z/
      SUMS = %w[mean_ms cpu_ms throughput_rps].freeze #: Array[String]

      # @rbs @run: Run::Folder

      #: (Run::Folder) -> void
      def initialize(run)
        @run = run
      end

      #: (Integer, Metric, Integer?) -> Stats::Allowance
      def for(variant, metric, endpoint)
        rounds = @run.rounds.select { |round| round.of(@run.variants.fetch(variant)).any? }
        return Stats::Allowance::NONE unless metric.name.match?(TIMES) && rounds.any?(&:shared_core?)

        inflation = Stats::Summary.mean(rounds.map { |round| round.inflation || 1.0 })
        summed = !endpoint && SUMS.include?(metric.name)
        lumps = summed ? lumps(rounds, variant, metric) : [] #: Array[Float]
        Stats::Allowance.new(lumps: lumps, stretch: [inflation, 1 / inflation].max,
          missed: summed ? missed(rounds, variant) * metric.per_request : 0.0)
      end

      private

      #: (Array[Run::Round], Integer) -> Float
      def missed(rounds, variant)
        parts = rounds.flat_map { |round| round.of(@run.variants.fetch(variant)) }
        Stats::Allowance.missed(parts.filter_map(&:turn_gap))
      end

      # A surplus of major GCs that every round has is a plain difference. A round with another
      # surplus gets a lump: the GC time by which it differs from those rounds.
      #
      #: (Array[Run::Round], Integer, Metric) -> Array[Float]
      def lumps(rounds, variant, metric)
        pairs = rounds.map { |round| round.pair(@run.variants.fetch(variant)) }
        surplus = pairs.map { |before, after| after&.major_gcs.to_i - before&.major_gcs.to_i }
        usual = surplus.min_by(&:abs).to_i
        usual = 0 if surplus.any? { |count| count * usual <= 0 }
        shares = pairs.map { |pair| gc_share(pair) * metric.per_request }
        plain = shares.select.with_index { |_, index| surplus[index] == usual }
        typical = plain.empty? ? 0.0 : Stats::Summary.mean(plain)
        shares.zip(surplus).map { |share, count| (count == usual) ? 0.0 : share - typical }
      end

      # How much of the log ratio of the two variants' times is GC.
      #
      #: (Array[Run::Measurement]) -> Float
      def gc_share(pair)
        before, after = pair.map do |part|
          part.busy_s.positive? ? part.gc_ms.to_f / 1000 / part.busy_s : 0.0
        end
        after.to_f - before.to_f
      end
    end
  end
end
