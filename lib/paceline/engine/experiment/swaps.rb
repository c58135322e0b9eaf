# frozen_string_literal: true

require "set"

module Paceline
  module Experiment
    # The words in which two responses to one request differ as two random ids would: they stand
    # in the same spot, have about the same length, and the text next to them is the same.
    class Swaps
      # @rbs! type texts = Hash[String, Array[String]]

      # `spots` say where it stands in its place, counted from the start and from the end.
      # It is `masked` if Page.mask hides it anyway.
      Swap = Struct.new(
        :before, #: String
        :after, #: String
        :spots, #: Array[String]
        :masked #: bool
      )

      # A path, a name or a token, and its parts between slashes and the like.
      RUN = %r{[\w+/=%-]+}
      CHUNK = /[\w-]+|./
      ALNUM = /[A-Za-z\d]+/

      SHORTEST = 4

      attr_reader :list #: Array[Swap]

      # @rbs @sides: Array[texts]
      # @rbs @words: Array[Set[String]]?

      # How many characters differ, whatever their case.
      #
      #: (String, String) -> Integer
      def self.distance(one, other)
        one.downcase.chars.zip(other.downcase.chars).count { |left, right| left != right }
      end

      # The spots in which more than one word was swapped.
      #
      #: (Array[Swap]) -> Set[String]
      def self.spots_with_several(swaps)
        series = swaps.flat_map { |swap| swap.spots.map { |spot| [spot, swap.after] } }.uniq
        series.map(&:first).tally.select { |_, count| count > 1 }.keys.to_set
      end

      # Each has a response's texts by place.
      #
      #: (texts, texts) -> void
      def initialize(before, after)
        @sides = [before, after]
        @list = before.flat_map { |place, own| in_place(place, own, after[place].to_a) }
      end

      # All words of the first response, and of the second.
      #
      #: () -> Array[Set[String]]
      def words
        @words ||= @sides.map { |texts| texts.values.join(" ").scan(ALNUM).flatten.to_set }
      end

      private

      #: (String, Array[String], Array[String]) -> Array[Swap]
      def in_place(place, before, after)
        return [] if before == after

        differing(before.flat_map(&:lines), after.flat_map(&:lines)).flat_map do |one, other, _|
          runs = one.scan(RUN).flatten
          differing(runs, other.scan(RUN).flatten).flat_map do |run, twin, index|
            in_run(run, twin, ["#{place} #{index}", "#{place} #{index - runs.size}"])
          end
        end
      end

      # A run counts only as a whole, so that no part of a long token passes for an id.
      #
      #: (String, String, Array[String]) -> Array[Swap]
      def in_run(run, twin, spots)
        chunks = run.scan(CHUNK).flatten
        masked = Page.mask(run) == Page.mask(twin)
        found = differing(chunks, twin.scan(CHUNK).flatten).map do |chunk, other, index|
          before, after = cores(chunk, other)
          Swap.new(before, after, spots.map { |spot| "#{spot} #{index}" }, masked)
        end
        (found.all? { |swap| ids?(swap.before, swap.after) }) ? found : []
      end

      # The unequal items with their index. Lists of two lengths cannot be lined up.
      #
      #: (Array[String], Array[String]) -> Array[[String, String, Integer]]
      def differing(before, after)
        return [] unless before.size == after.size

        indexes = before.each_index.reject { |index| before[index] == after[index] }
        indexes.map { |index| [before.fetch(index), after.fetch(index), index] }
      end

      # Leaves out the words that both begin or end with, as in `comment_x7k2_form`.
      #
      #: (String, String) -> [String, String]
      def cores(chunk, other)
        before = chunk.split(/([_-])/)
        after = other.split(/([_-])/)
        [before, after].each(&:shift) while before.any? && before.first == after.first
        [before, after].each(&:pop) while before.any? && before.last == after.last
        [before.join, after.join]
      end

      # A random number is now and then a digit shorter.
      #
      #: (String, String) -> bool
      def ids?(before, after)
        [before, after].all? { |word| word.size >= SHORTEST && word.match?(ALNUM) } &&
          (before.size - after.size).abs <= 1 && Swaps.distance(before, after) > 1
      end
    end
  end
end
