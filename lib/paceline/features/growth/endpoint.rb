# frozen_string_literal: true

module Paceline
  module Growth
    # How one endpoint grows over a series of sizes, and which of its queries do.
    class Endpoint
      # A query grows if it takes this many times as long, and this many milliseconds more,
      # and if that is this share of the endpoint's time at the smallest size.
      RATIO = 2.0
      LEAST_MS = 0.2
      LEAST_SHARE = 0.02
      MOST_QUERIES = 3

      # A query at the largest size, with its time and its count at the smallest.
      Grown = Struct.new(
        :query, #: Query
        :ms_before, #: Float
        :count_before #: Float
      )

      attr_reader :series #: Series

      # @rbs @result: Report::Result
      # @rbs @index: Integer
      # @rbs @judge: Stats::Judge
      # @rbs @shape: Symbol?

      #: (Report::Result, Series, Integer, Stats::Judge) -> void
      def initialize(result, series, index, judge)
        @result = result
        @series = series
        @index = index
        @judge = judge
      end

      #: () -> String
      def name = @result.run.endpoints.fetch(@index)

      # Its mean milliseconds at each size.
      #
      #: () -> Array[Float?]
      def times = series.sizes.map { |size| mean(@result.totals.fetch(size.variant)) }

      #: () -> Float
      def added_ms = times.last.to_f - times.first.to_f

      # Nil with only two sizes. The speed of a page that fails or is broken means nothing.
      #
      #: () -> Symbol?
      def shape
        return unless series.shaped?

        @shape ||= sound? ? Shape.new(series.sizes.map(&:factor), @judge).of(rounds) : :undecided
      end

      # The one that has gained most time comes first.
      #
      #: () -> Array[Grown]
      def queries
        before = timed(series.smallest).to_h { |query| [query.sql, query] }
        return [] if before.empty?

        all = timed(series.largest).map do |query|
          Grown.new(query, before[query.sql]&.ms.to_f, before[query.sql]&.count.to_f)
        end
        all.select { |one| grows?(one) }.max_by(MOST_QUERIES) { |one| one.query.ms - one.ms_before }
      end

      #: () -> Run::Record::json
      def to_h
        grown = queries.map do |one|
          one.query.to_h.slice("sql", "file", "line").merge(
            "ms" => [one.ms_before, one.query.ms], "count" => [one.count_before, one.query.count]
          )
        end
        {
          "endpoint" => name, "variants" => series.sizes.map(&:name), "shape" => shape&.to_s,
          "mean_ms" => times.map { |time| Figures.rounded(time) }, "queries" => grown
        }
      end

      private

      #: (Run::Measurement) -> Float?
      def mean(part) = part.value(Metric.fetch("mean_ms"), @index)

      #: () -> bool
      def sound?
        variants = series.sizes.map(&:variant)
        return false if variants.any? { |variant| @result.responses(variant).breakage(@index) }

        variants.permutation(2).none? { |pair| @result.fails_more?(pair.fetch(0), pair.fetch(1)) }
      end

      # A round may run its variants in several groups. So each time is taken relative to the
      # baseline that ran beside it.
      #
      #: () -> Array[Array[Float]]
      def rounds
        @result.run.rounds.filter_map do |round|
          ratios = series.sizes.filter_map do |size|
            baseline, own = round.pair(size.name).map { |part| mean(part) }
            own / baseline if own&.positive? && baseline&.positive?
          end
          ratios if ratios.size == series.sizes.size
        end
      end

      # On a busy machine, a long query's time includes waits for a core. It cannot be longer than
      # its request was in the rounds.
      #
      #: (Series::Size) -> Array[Query]
      def timed(size)
        all = Query.list(@result.run.head.raw("growth").dig("queries", size.name))
        most = mean(@result.totals.fetch(size.variant))&.round(4)
        all.select { |query| query.endpoint == @index }.map do |query|
          Query.new(query.to_h.merge("ms" => [query.ms, most].compact.min))
        end
      end

      #: (Grown) -> bool
      def grows?(one)
        least = [LEAST_MS, times.first.to_f * LEAST_SHARE].max.to_f
        one.query.ms >= one.ms_before * RATIO && one.query.ms - one.ms_before >= least
      end
    end
  end
end
