# frozen_string_literal: true

module Paceline
  module Diff
    # Finds the random ids of the records that the steps have stored.
    #
    # Each side boots only once, so a stored id comes back in every repeat, as a real change does.
    # But a real change is there from the start. Ids stand in the spots where a repeated request
    # brings new random words.
    class NewIds
      # Two random ids differ in at least this many characters.
      DISTANCE = 3

      # @rbs @pairs: Array[Pair]

      # The pairs of each endpoint, in the order of their steps.
      #
      #: (Array[Array[Pair]]) -> Experiment::StoredIds
      def self.find(endpoints)
        all = endpoints.flatten.filter_map(&:swaps)
        arrivals = endpoints.flat_map { |pairs| new(pairs).arrivals }
        # A word of a template can arrive with the first record too, but it is always the same.
        series = Experiment::Swaps.spots_with_several(all.flat_map(&:list))
        spots = series & arrivals.flat_map(&:spots)
        Experiment::StoredIds.new(all) { |swap| swap.spots.any? { |spot| spots.include?(spot) } }
      end

      #: (Array[Pair]) -> void
      def initialize(pairs)
        @pairs = pairs
      end

      # The random words that the first answer to the same request did not have.
      #
      #: () -> Array[Experiment::Swaps::Swap]
      def arrivals
        @pairs.reject(&:failed?).group_by { |pair| pair.step.draw }.values.flat_map do |pairs|
          first = pairs.fetch(0)
          swaps = pairs.drop(1).filter_map(&:swaps).flat_map(&:list)
          swaps.uniq.select { |swap| random?(swap) && new?(swap, first) }
        end
      end

      private

      #: (Experiment::Swaps::Swap, Pair) -> bool
      def new?(swap, first)
        !first.before.page.include?(swap.before) && !first.after.page.include?(swap.after)
      end

      # A number may be a count or a sum.
      #
      #: (Experiment::Swaps::Swap) -> bool
      def random?(swap)
        "#{swap.before}#{swap.after}".match?(/[a-z]/i) &&
          Experiment::Swaps.distance(swap.before, swap.after) >= DISTANCE
      end
    end
  end
end
