# frozen_string_literal: true

module Paceline
  module Diff
    # Tells the real differences of one endpoint from those that happen by themselves.
    #
    # A difference is real if it comes back at the same size when the same request is repeated.
    # A cache can answer the repeats, and writes make the data grow. So it is also real if it
    # comes back at a similar size for several different requests.
    class Evidence
      REPEATS = 3
      DRAWS = 5

      # How many times its own spread a difference must be, in repeats and in different requests.
      SAME_SIZE = 10
      SIMILAR_SIZE = 2

      # The pairs that are not for warming up.
      attr_reader :counted #: Array[Pair]

      # @rbs @by_draw: Hash[Integer, Array[Pair]]

      #: (Array[Pair]) -> void
      def initialize(pairs)
        @counted = pairs.reject { |pair| pair.step.warmup }
        @by_draw = pairs.group_by { |pair| pair.step.draw }
      end

      # The draw for one more step, or nil if nothing is in doubt.
      #
      #: () -> Integer?
      def wanted_draw
        draw_to_repeat || (@by_draw.keys.max.to_i + 1 if more_draws_help?)
      end

      # The pairs that prove a difference, or nil. The block gives a pair's difference.
      #
      #: () { (Pair) -> Integer } -> Array[Pair]?
      def proof(&difference)
        repeated = repeats.find { |pairs| steady?(pairs.map(&difference), SAME_SIZE) }
        return repeated if repeated

        pairs = first_requests.last(DRAWS)
        pairs if pairs.size == DRAWS && steady?(pairs.map(&difference), SIMILAR_SIZE)
      end

      # The latest pairs of each request that was repeated often enough.
      #
      #: () -> Array[Array[Pair]]
      def repeats
        groups = counted.group_by { |pair| pair.step.draw }.values
        groups.select { |pairs| pairs.size >= REPEATS }.map { |pairs| pairs.last(REPEATS) }
      end

      private

      # The pairs whose request had not been sent before.
      #
      #: () -> Array[Pair]
      def first_requests = @by_draw.values.map { |pairs| pairs.fetch(0) } & counted

      #: () -> Integer?
      def draw_to_repeat
        return if repeats.any? { |pairs| pairs.all?(&:differs?) }

        suspects = @by_draw.select do |_, pairs|
          own = pairs & counted
          own.size < REPEATS && (own.empty? ? pairs : own).all?(&:differs?)
        end
        suspects.max_by { |_, pairs| (pairs & counted).size }&.first
      end

      # True if a count differed in every new request, and the repeats did not prove it.
      #
      #: () -> bool
      def more_draws_help?
        pairs = first_requests
        return false if pairs.empty? || pairs.size >= DRAWS || pairs.any?(&:failed?)

        Run::Counts::AMOUNTS.any? do |name|
          one_way?(pairs.map { |pair| pair.change(name) }) && !proof { |pair| pair.change(name) }
        end
      end

      #: (Array[Integer]) -> bool
      def one_way?(differences) = differences.all?(&:positive?) || differences.all?(&:negative?)

      #: (Array[Integer], Integer) -> bool
      def steady?(differences, factor)
        values = differences.map(&:to_f)
        size = Stats::Summary.mean(values).abs
        one_way?(differences) && size >= factor * Stats::Summary.spread(values)
      end
    end
  end
end
