# frozen_string_literal: true

module Paceline
  module Report
    # Compares the work that variants do after they have sent a response.
    class Tails
      # The share of a request's time that counts as a difference after one round, two, and more.
      # A stall of the machine looks the same, and only more rounds can tell the two apart.
      SHARES = [0.25, 0.1, 0.03].freeze #: Array[Float]
      LEAST_MS = 0.1

      # The share of the rounds that must show the difference.
      AGREEING = 0.8

      # @rbs @result: Result

      #: (Result) -> void
      def initialize(result)
        @result = result
      end

      # The time of that work for each request, over all rounds.
      #
      #: (Integer) -> Float
      def milliseconds(variant) = tail_ms(@result.totals.fetch(variant))

      # True if it differs from the baseline's overall, and nearly every round agrees.
      #
      #: (Integer) -> bool
      def differs?(variant)
        gaps = gaps(variant)
        return false if gaps.empty?

        pooled = milliseconds(variant) - milliseconds(0)
        least = least_gap(gaps.size)
        agreeing = gaps.count { |gap| (pooled.positive? ? gap : -gap) > least / 2 }
        pooled.abs > least && agreeing >= gaps.size * AGREEING
      end

      private

      #: (Integer) -> Array[Float]
      def gaps(variant)
        @result.run.rounds.filter_map do |round|
          before, after = round.pair(@result.names.fetch(variant)).map { |part| tail_ms(part) }
          after - before if before && after
        end
      end

      #: (Integer) -> Float
      def least_gap(rounds)
        baseline = @result.totals.fetch(0)
        busy_ms = baseline.per_request(baseline.busy_s * 1000)
        [busy_ms * SHARES.fetch(rounds.clamp(1, SHARES.size) - 1), LEAST_MS].max
      end

      #: (Run::Measurement) -> Float
      def tail_ms(part) = part.per_request(part.tail_s * 1000)
    end
  end
end
