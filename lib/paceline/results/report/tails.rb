# frozen_string_literal: true

module Paceline
  module Report
    # The work that variants do after their responses.
    class Tails
      # The share of a request's time that counts as a difference, after one round, two, and more.
      # A stall of the machine looks like such work too, and only further rounds can tell the two apart.
      SHARES = [0.25, 0.1, 0.03].freeze #: Array[Float]
      LEAST_MS = 0.1
      AGREEING = 0.8

      # @rbs @result: Result

      #: (Result) -> void
      def initialize(result)
        @result = result
      end

      # For each request, over all rounds.
      #
      #: (Integer) -> Float
      def milliseconds(variant) = of(@result.totals.fetch(variant), "tail_s")

      # Whether it differs from the baseline's in all, and nearly every round shows a good part of that.
      #
      #: (Integer) -> bool
      def differs?(variant)
        gaps = gaps(variant)
        pooled = milliseconds(variant) - milliseconds(0)
        least = [of(@result.totals.fetch(0), "busy_s") * SHARES.fetch([gaps.size, SHARES.size].min.to_i - 1), LEAST_MS].max
        gaps.any? && pooled.abs > least && gaps.count { |gap| (pooled.positive? ? gap : -gap) > least / 2 } >= gaps.size * AGREEING
      end

      private

      #: (Integer) -> Array[Float]
      def gaps(variant)
        @result.run.rounds.filter_map do |round|
          before, after = round.pair(@result.names.fetch(variant)).map { |part| of(part, "tail_s") }
          after - before if before && after
        end
      end

      #: (Run::Measurement, String) -> Float
      def of(part, key) = part.per_request(part[key] * 1000)
    end
  end
end
