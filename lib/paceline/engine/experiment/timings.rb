# frozen_string_literal: true

require "set"

module Paceline
  module Experiment
    # The times of one boot's slices, in order, twin beside twin. They show what a mean
    # hides: a change with the age of a process, and one between first and repeated visits.
    # It takes medians by endpoint, so that neither a pause nor the mix of requests counts.
    class Timings
      # `requests` are those that the baseline had served. `ms` and `slowest` are by variant.
      Row = Struct.new(
        :endpoint, #: Integer
        :visit, #: Symbol?
        :timed, #: bool
        :requests, #: Integer
        :ms, #: Array[Float]
        :slowest #: Array[Float]
      )

      # The standard error of a median, for each median deviation and the root of the count.
      MEDIAN_ERROR = 1.86

      # With this many first visits in the timed slices, those of the warm-up are left out.
      WARM_VISITS = 3

      # Those that the baseline has served.
      attr_reader :requests #: Integer

      # @rbs @rows: Array[Row]
      # @rbs @urls: Set[String]

      #: () -> void
      def initialize
        @rows = []
        @urls = Set.new
        @requests = 0
      end

      # The first of the works is the baseline's.
      #
      #: (Array[Load::Work], timed: bool) -> void
      def add(works, timed:)
        baseline = works.fetch(0)
        @requests += baseline.samples.size
        visit = baseline.url&.then { |url| @urls.add?(url) ? :first : :repeated }
        return unless (timed || visit == :first) && works.all? { |work| work.samples.any? && work.samples.all?(&:ok?) }

        endpoint = baseline.answer ? baseline.samples.fetch(0).endpoint : 0
        slowest = works.map { |work| work.samples.map(&:seconds).max.to_f * 1000 }
        @rows << Row.new(endpoint, visit, timed, @requests, works.map { |work| step_ms(work) }, slowest)
      end

      # The timed slices so far.
      #
      #: () -> Integer
      def size = timed.size

      # The timed slices in so many equal parts. Empty if they are too few.
      #
      #: (Integer, Integer) -> Array[Hash[String, untyped]]
      def ages(variant, count)
        rows = timed
        return [] if rows.size < 2 * count

        parts = Array.new(count) { |index| rows[rows.size * index / count...rows.size * (index + 1) / count].to_a }
        common = parts.map { |part| part.map(&:endpoint).uniq }.reduce(:&).to_a
        endpoints = rows.group_by(&:endpoint).slice(*common)
        endpoints.empty? ? [] : parts.map { |part| age(part.select { |row| endpoints.key?(row.endpoint) }, endpoints, variant) }
      end

      # By endpoint, for first and for repeated visits to a URL: how many, and their typical times.
      #
      #: (Integer) -> Hash[Integer, Hash[String, untyped]]
      def visits(variant)
        found = @rows.group_by(&:endpoint).filter_map do |endpoint, rows|
          first, repeated = %i[first repeated].map { |kind| rows.select { |row| row.visit == kind } }
          next unless first&.any? && repeated&.any?

          warm = first.count(&:timed) >= WARM_VISITS
          [endpoint, {"first" => typical(warm ? first.select(&:timed) : first, variant).merge("warm" => warm),
                      "repeated" => typical(repeated, variant)}] #: [Integer, Hash[String, untyped]]
        end
        found.to_h
      end

      # A variant's slowest timed requests, each with the requests before it, and its milliseconds.
      #
      #: (Integer, Integer) -> Array[Array[Numeric]]
      def slowest(variant, count)
        timed.max_by(count) { |row| row.slowest.fetch(variant) }.map { |row| [row.requests, row.slowest.fetch(variant).round(3)] }
      end

      private

      #: () -> Array[Row]
      def timed = @rows.select(&:timed)

      #: (Load::Work) -> Float
      def step_ms(work) = work.samples.sum(0.0, &:seconds) * 1000 / [work.samples.count { |sample| !sample.redirected }, 1].max

      #: (Array[Row], Integer) -> Hash[String, untyped]
      def typical(rows, variant)
        {"count" => rows.size, "baseline_ms" => Stats::Summary.median(rows.map { |row| row.ms.fetch(0) }),
         "extra_ms" => Stats::Summary.median(rows.map { |row| extra(row, variant) })}
      end

      #: (Row, Integer) -> Float
      def extra(row, variant) = row.ms.fetch(variant) - row.ms.fetch(0)

      # Each endpoint weighs the same in every part.
      #
      #: (Array[Row], Hash[Integer, Array[Row]], Integer) -> Hash[String, untyped]
      def age(part, endpoints, variant)
        own = part.group_by(&:endpoint).transform_values { |rows| typical(rows, variant) }
        total = endpoints.values.sum(&:size)
        times = %w[baseline_ms extra_ms].to_h do |key|
          [key, endpoints.sum(0.0) { |endpoint, rows| own.fetch(endpoint).fetch(key) * rows.size / total }]
        end
        times.merge("requests" => part.fetch(part.size / 2).requests, "error" => error(part, variant))
      end

      # Of the extra time, as a share of the baseline's.
      #
      #: (Array[Row], Integer) -> Float
      def error(part, variant)
        shares = part.map { |row| extra(row, variant) / [row.ms.fetch(0), 1e-6].max }
        middle = Stats::Summary.median(shares)
        MEDIAN_ERROR * Stats::Summary.median(shares.map { |share| (share - middle).abs }) / Math.sqrt(part.size)
      end
    end
  end
end
