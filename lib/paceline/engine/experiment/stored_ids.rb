# frozen_string_literal: true

module Paceline
  module Experiment
    # Two apps that store the same record give it different random ids. This pairs those ids, and
    # gives both of a pair one name. A link that loses its id, or has another record's, still
    # differs after that.
    class StoredIds
      NAME = /\[id\d+\]/

      # For each side: by its id, the id that the first side has for the same record.
      # @rbs @sides: Array[Hash[String, String]]

      # The block chooses the swaps that may be ids.
      #
      #: (Array[Swaps]) { (Swaps::Swap) -> boolish } -> void
      def initialize(responses, &chosen)
        counts = responses.flat_map(&:list).select(&chosen).map { [_1.before, _1.after] }.tally
        ids = exclusive(usual(counts), responses)
        @sides = [ids.to_h { |id, _| [id, id] }, ids.to_h { |id, twin| [twin, id] }]
      end

      #: (Swaps::Swap) -> bool
      def include?(swap) = @sides.fetch(1)[swap.after] == swap.before

      # By id: the first side's id for the same record.
      #
      #: (Integer) -> Hash[String, String]
      def of(side) = @sides.fetch(side)

      # The two pages with names for their ids.
      #
      #: (Page, Page) -> [Page, Page]
      def rename(before, after)
        names = Names.new
        [before.rewritten { names.put(_1, of(0)) }, after.rewritten { names.put(_1, of(1)) }]
      end

      # Numbers the records of one request in the order in which they appear.
      class Names
        # @rbs @numbers: Hash[String, Integer]

        #: () -> void
        def initialize
          @numbers = {}
        end

        # `ids` has the record for each id.
        #
        #: (String, Hash[String, String]) -> String
        def put(text, ids)
          present = ids.keys.select { |id| text.include?(id) }
          return text if present.empty?

          any = Regexp.union(present.sort_by { |id| -id.size })
          text.gsub(/(?<![A-Za-z\d])#{any}(?![A-Za-z\d])/) do |id|
            "[id#{@numbers[ids.fetch(id)] ||= @numbers.size + 1}]"
          end
        end
      end

      private

      # An id has one twin: the word that stands in its spot more often than any other.
      #
      #: (Hash[Array[String], Integer]) -> Array[[String, String]]
      def usual(counts)
        winners = [0, 1].map do |side|
          counts.keys.group_by { |words| words.fetch(side) }.values.filter_map do |rivals|
            best, second = rivals.max_by(2) { |words| counts.fetch(words) }
            best if best && (second.nil? || counts.fetch(best) > counts.fetch(second))
          end
        end
        winners.reduce(:&).to_a.map { |words| [words.fetch(0), words.fetch(1)] }
      end

      # A word that the other side knows too is not random.
      #
      #: (Array[[String, String]], Array[Swaps]) -> Array[[String, String]]
      def exclusive(pairs, responses)
        pairs.reject do |before, after|
          known?(before, responses, 1) || known?(after, responses, 0)
        end
      end

      #: (String, Array[Swaps], Integer) -> bool
      def known?(id, responses, side)
        parts = id.scan(Swaps::ALNUM).flatten
        responses.any? { |swaps| parts.all? { |part| swaps.words.fetch(side).include?(part) } }
      end
    end
  end
end
