# frozen_string_literal: true

module Paceline
  module Fix
    # Finds where a patch changes the texts of one endpoint. Each request was also sent to two
    # boots without the patch, one before it and one after. What those two agree on must stay.
    class Likeness
      # @rbs!
      #   type texts = Array[String]
      #   type triple = [texts, texts, texts]

      # @rbs @requests: Array[[Sight::places, Sight::places, Sight::places]]
      # @rbs @ids: Array[Array[Hash[String, String]]]?

      # For each request: the texts of the earlier boot, of the later one and of the patched one.
      #
      #: (Array[[Sight::places, Sight::places, Sight::places]]) -> void
      def initialize(requests)
        @requests = requests
      end

      #: () -> Array[String]
      def changed = places.select { |place| changed?(place) }

      # The places that vary by themselves, in more than tokens and times.
      #
      #: () -> Array[String]
      def varying
        places.reject do |place|
          steady?(triples(place)) || steady?(masked(place))
        end
      end

      private

      #: () -> Array[String]
      def places = @requests.flatten(1).flat_map(&:keys).uniq

      #: (String) -> Array[triple]
      def triples(place)
        @requests.map do |before, after, patched|
          [before[place].to_a, after[place].to_a, patched[place].to_a]
        end
      end

      # Where a place varies by itself, two boots can agree by chance. So there a difference must
      # show in most requests.
      #
      #: (String) -> bool
      def changed?(place)
        triples = triples(place)
        return false unless differs?(triples)
        return true if steady?(triples)

        words = masked(place)
        return true if steady?(words) && differs?(words)

        odd = triples.each_index.count do |at|
          other_texts?(triples.fetch(at)) || other_words?(words.fetch(at))
        end
        odd * 2 > triples.size
      end

      #: (Array[triple]) -> bool
      def steady?(triples) = triples.all? { |before, after, _| before == after }

      #: (Array[triple]) -> bool
      def differs?(triples) = triples.any? { |before, _, patched| before != patched }

      #: (triple) -> bool
      def other_texts?(triple)
        before, after, patched = triple.map(&:size)
        (before == after && before != patched) || other_part?(triple)
      end

      # A random token may have any number of words, so their number is not compared.
      #
      #: (triple) -> bool
      def other_words?(triple)
        before, after, patched = triple
        ((before & after) - patched).any?(/[[:alnum:]]/) || other_part?(triple)
      end

      # True if the patched boot differs at a position where the other two agree.
      #
      #: (triple) -> bool
      def other_part?(triple)
        before, after, patched = triple
        return false unless triple.map(&:size).uniq.one?

        before.each_index.any? { |at| before[at] == after[at] && before[at] != patched[at] }
      end

      # The words of each request, without tokens and with one name for each stored id.
      #
      #: (String) -> Array[triple]
      def masked(place)
        triples(place).zip(ids).map do |triple, own|
          names = Experiment::StoredIds::Names.new
          before, after, patched = triple.zip(own.to_a).map do |texts, side|
            texts.flat_map { |text| words(names.put(Utf8.scrub(text), side.to_h)) }
          end
          [before.to_a, after.to_a, patched.to_a]
        end
      end

      #: (String) -> texts
      def words(text) = Experiment::Page.mask(text).scan(Experiment::Page::WORD).flatten

      # For each request and boot: by id, the earlier boot's id for the same record.
      # A word is an id only if each of the three boots has its own.
      #
      #: () -> Array[Array[Hash[String, String]]]
      def ids
        @ids ||= @requests.map do |request|
          before, after, patched = request.map { |places| readable(places) }
          others = [after, patched].map do |other|
            swaps = Experiment::Swaps.new(before.to_h, other.to_h)
            Experiment::StoredIds.new([swaps]) { true }.of(1)
          end
          shared = others.map(&:values).reduce(:&).to_a - agreed(others)
          [shared.to_h { [_1, _1] }, *others.map { |own| own.select { shared.include?(_2) } }]
        end
      end

      # The earlier boot's words for which the other two have the same word.
      #
      #: (Array[Hash[String, String]]) -> Array[String]
      def agreed(others) = others.fetch(0).slice(*others.fetch(1).keys).values

      #: (Sight::places) -> Sight::places
      def readable(places) = places.transform_values { |texts| texts.map { Utf8.scrub(_1) } }
    end
  end
end
