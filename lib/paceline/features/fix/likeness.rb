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

      # For each request: the texts of the earlier boot, of the later one and of the patched one.
      #
      #: (Array[[Sight::places, Sight::places, Sight::places]]) -> void
      def initialize(requests)
        @requests = requests
      end

      #: () -> Array[String]
      def changed = places.select { |place| changed?(triples(place)) }

      # The places that vary by themselves, in more than tokens and times.
      #
      #: () -> Array[String]
      def varying
        places.reject do |place|
          own = triples(place)
          steady?(own) || steady?(masked(own))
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
      #: (Array[triple]) -> bool
      def changed?(triples)
        return false unless differs?(triples)
        return true if steady?(triples)

        words = masked(triples)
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

      #: (Array[triple]) -> Array[triple]
      def masked(triples)
        triples.map { |before, after, patched| [words(before), words(after), words(patched)] }
      end

      #: (texts) -> texts
      def words(texts)
        texts.flat_map do |text|
          Experiment::Page.mask(Utf8.scrub(text)).scan(Experiment::Page::WORD).flatten
        end
      end
    end
  end
end
