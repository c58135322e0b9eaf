# frozen_string_literal: true

require "set"

module Paceline
  module Experiment
    # The times of one boot's slices, in order, for all variants. They show two things that a
    # mean hides: a change with the age of a process, and a difference between first and repeated
    # visits. It takes medians by endpoint, so a pause or the mix of requests does not count.
    class Timings
      # One slice. `requests` is how many the baseline had served by then.
      # `ms` and `slowest` have a value for each variant.
      Row = Struct.new(
        :endpoint, #: Integer
        :visit, #: Symbol?
        :timed, #: bool
        :requests, #: Integer
        :ms, #: Array[Float]
        :slowest #: Array[Float]
      )

      # A median's standard error is this, times the median deviation, over the root of the count.
      MEDIAN_ERROR = 1.86

      # With this many first visits in the timed slices, those of the warm-up are left out.
      WARM_VISITS = 3

      # How many requests the baseline has served.
      attr_reader :requests #: Integer

      # @rbs @rows: Array[Row]
      # @rbs @urls: Set[String]

      #: () -> void
      def initialize
        @rows = []
        @urls = Set.new
        @requests = 0
      end

      # The first work is the baseline's.
      #
      #: (Array[Load::Work], timed: bool) -> void
      def add(works, timed:)
        baseline = works.fetch(0)
        @requests += baseline.samples.size
        visit = kind_of_visit(baseline.url)
        return unless timed || visit == :first
        return unless works.all? { |work| work.samples.any? && work.samples.all?(&:ok?) }

        endpoint = baseline.answer ? baseline.samples.fetch(0).endpoint : 0
        slowest = works.map { |work| work.samples.map(&:seconds).max.to_f * 1000 }
        times = works.map { |work| step_ms(work) }
        @rows << Row.new(endpoint, visit, timed, @requests, times, slowest)
      end

      # The timed slices so far.
      #
      #: () -> Integer
      def size = timed.size

      # Splits the timed slices into `count` equal parts, and gives a variant's typical times in
      # each. Empty if there are too few slices.
      #
      #: (Integer, Integer) -> Array[Hash[String, Numeric]]
      def ages(variant, count)
        rows = timed
        return [] if rows.size < 2 * count

        parts = Array.new(count) do |index|
          rows[rows.size * index / count...rows.size * (index + 1) / count].to_a
        end
        common = parts.map { |part| part.map(&:endpoint).uniq }.reduce(:&).to_a
        endpoints = rows.group_by(&:endpoint).slice(*common)
        return [] if endpoints.empty?

        parts.map do |part|
          age(part.select { |row| endpoints.key?(row.endpoint) }, endpoints, variant)
        end
      end

      # By endpoint: the number and the typical times of first and of repeated visits to a URL.
      #
      #: (Integer) -> Hash[Integer, Hash[String, Hash[String, Numeric | bool]]]
      def visits(variant)
        @rows.group_by(&:endpoint).transform_values { |rows| compare_visits(rows, variant) }.compact
      end

      # A variant's slowest timed requests. Each is the number of requests before it, and its ms.
      #
      #: (Integer, Integer) -> Array[Array[Numeric]]
      def slowest(variant, count)
        rows = timed.max_by(count) { |row| row.slowest.fetch(variant) }
        rows.map { |row| [row.requests, row.slowest.fetch(variant).round(3)] }
      end

      private

      #: () -> Array[Row]
      def timed = @rows.select(&:timed)

      #: (String?) -> Symbol?
      def kind_of_visit(url)
        return unless url

        @urls.add?(url) ? :first : :repeated
      end

      # A request and its redirects count as one step.
      #
      #: (Load::Work) -> Float
      def step_ms(work)
        steps = work.samples.count { |sample| !sample.redirected }
        work.samples.sum(0.0, &:seconds) * 1000 / [steps, 1].max
      end

      #: (Array[Row], Integer) -> Hash[String, Hash[String, Numeric | bool]]?
      def compare_visits(rows, variant)
        first = rows.select { |row| row.visit == :first }
        repeated = rows.select { |row| row.visit == :repeated }
        return if first.empty? || repeated.empty?

        warm = first.count(&:timed) >= WARM_VISITS
        first = first.select(&:timed) if warm
        {
          "first" => typical(first, variant).merge({"warm" => warm}),
          "repeated" => typical(repeated, variant)
        }
      end

      #: (Array[Row], Integer) -> Hash[String, Numeric | bool]
      def typical(rows, variant)
        {
          "count" => rows.size,
          "baseline_ms" => baseline_ms(rows), "extra_ms" => extra_ms(rows, variant)
        }
      end

      #: (Array[Row]) -> Float
      def baseline_ms(rows) = Stats::Summary.median(rows.map { |row| row.ms.fetch(0) })

      #: (Array[Row], Integer) -> Float
      def extra_ms(rows, variant) = Stats::Summary.median(rows.map { |row| extra(row, variant) })

      #: (Row, Integer) -> Float
      def extra(row, variant) = row.ms.fetch(variant) - row.ms.fetch(0)

      #: (Array[Row], Hash[Integer, Array[Row]], Integer) -> Hash[String, Numeric]
      def age(part, endpoints, variant)
        {
          "baseline_ms" => weighted(part, endpoints) { |rows| baseline_ms(rows) },
          "extra_ms" => weighted(part, endpoints) { |rows| extra_ms(rows, variant) },
          "requests" => part.fetch(part.size / 2).requests, "error" => error(part, variant)
        }
      end

      # The mean of the block's value for each endpoint. An endpoint's weight is its share of the
      # whole boot, so it is the same in every part.
      #
      #: (Array[Row], Hash[Integer, Array[Row]]) { (Array[Row]) -> Float } -> Float
      def weighted(part, endpoints)
        own = part.group_by(&:endpoint)
        total = endpoints.values.sum(&:size)
        endpoints.sum(0.0) do |endpoint, rows|
          typical = yield(own.fetch(endpoint)) #: Float
          (typical * rows.size).fdiv(total).to_f
        end
      end

      # The standard error of the extra time, as a share of the baseline's time.
      #
      #: (Array[Row], Integer) -> Float
      def error(part, variant)
        shares = part.map { |row| extra(row, variant) / [row.ms.fetch(0), 1e-6].max }
        middle = Stats::Summary.median(shares)
        deviation = Stats::Summary.median(shares.map { |share| (share - middle).abs })
        MEDIAN_ERROR * deviation / Math.sqrt(part.size)
      end
    end
  end
end
