# frozen_string_literal: true

require "zlib"

module Paceline
  module Experiment
    # Judges the unequal pairs of responses of one endpoint in one round. Comparing the baseline
    # with itself shows which places vary anyway. Each other difference gives a mark, which is a
    # short digest. A report trusts only the marks that come back in other rounds.
    class PageCheck
      # `repeats` are further answers of the baseline to the same request.
      Pair = Struct.new(
        :url, #: String?
        :before, #: Page
        :after, #: Page
        :repeats #: Array[Page]
      )

      # With fewer pages, a word could be in all of them by chance.
      FEWEST = 3
      MOST_WORDS = 8
      MOST_MARKS = 60

      ERROR = /went wrong|error|exception|unavailable|not found|try again|maintenance|oops/i

      # The places that differ between the baseline's own responses.
      attr_reader :varying #: Array[String]

      # @rbs @pairs: Array[Pair]
      # @rbs @written: bool
      # @rbs @fixed: Hash[String, Array[String]]
      # @rbs @marks: Hash[Pair, Hash[String, Array[String]]]

      # `written` says whether the scenario has changed the data.
      #
      #: (Array[Pair], written: bool) -> void
      def initialize(pairs, written:)
        @pairs = pairs
        @written = written
        @varying = find_varying
        @fixed = {}
        @marks = {} #: Hash[Pair, Hash[String, Array[String]]]
        @marks.compare_by_identity
        pairs.each { |pair| @marks[pair] = marks(pair) }
      end

      #: () -> Array[Pair]
      def differing = @pairs.select { |pair| @marks.fetch(pair).any? }

      #: (Page) -> Hash[String, Array[String]]
      def stable_words(page) = page.words.except(*varying)

      # The endpoint's part of the round's file.
      # `alike` are the pairs whose variant gave one page for several URLs.
      #
      #: (Array[Pair], Secrets) -> Hash[String, untyped]
      def to_h(alike, secrets)
        found = {"varying" => varying.map { |place| digest(place) }} #: Hash[String, untyped]
        found["baseline_collapsed"] = true if @pairs.any? { |pair| lost?(pair.after, pair.before) }
        collapsed = differing.find do |pair|
          lost?(pair.before, pair.after) || alike.include?(pair)
        end
        shown = collapsed || differing.max_by { |pair| @marks.fetch(pair).size }
        return found unless shown

        diff = PageDiff.new(shown.before, shown.after, secrets).lines(@marks.fetch(shown).keys)
        found.merge("marks" => stored_marks(false), "marks_in_varying" => stored_marks(true),
          "collapsed" => !collapsed.nil?, "diff" => diff)
      end

      private

      # A write cannot be sent again, so the endpoint's other answers replace its repeats.
      #
      #: () -> Array[String]
      def find_varying
        repeated = @pairs.flat_map do |pair|
          pair.repeats.flat_map { |page| pair.before.differences(page) }
        end
        return repeated.uniq if @pairs.any? { |pair| pair.repeats.any? }

        @pairs.flat_map { |pair| pair.before.differences(@pairs.fetch(0).before) }.uniq
      end

      # By place: the words that show the difference, or "" if any difference there counts.
      #
      #: (Pair) -> Hash[String, Array[String]]
      def marks(pair)
        found = pair.before.differences(pair.after).to_h do |place|
          varies = varying.include?(place)
          [place, varies ? marks_in_varying(pair, place) : marks_in_steady(pair, place)]
        end
        found.reject { |_, words| words.empty? }
      end

      # A different value may belong to this boot only, such as a pid or a stored random id.
      # Such a value never comes back in another round, so the value is the mark.
      #
      #: (Pair, String) -> Array[String]
      def marks_in_steady(pair, place)
        before = pair.before.at(place)
        after = pair.after.at(place)
        return [""] if before.empty? || after.empty? || (before.size - after.size).abs > 2

        lost = before - after
        return [""] unless @written || (lost - fixed(place)).empty?

        lost.empty? ? [(before + after).join(" ")] : lost.uniq.first(MOST_WORDS)
      end

      # Even a varying place has words that the baseline always gives, or never gives.
      #
      #: (Pair, String) -> Array[String]
      def marks_in_varying(pair, place)
        return [] if baseline_pages.size < FEWEST

        lost = fixed(place) - pair.after.at(place)
        words = lost.first(MOST_WORDS) + added(place).first(MOST_WORDS)
        (!@written && loses_own_words?(place)) ? [*words, ""] : words
      end

      #: () -> Array[Page]
      def baseline_pages = @pairs.flat_map { |pair| [pair.before, *pair.repeats] }

      #: (String) -> Array[String]
      def fixed(place) = (@fixed[place] ||= common(baseline_pages, place))

      #: (String) -> Array[String]
      def added(place)
        return [] if @pairs.size < FEWEST

        common(@pairs.map(&:after), place) - baseline_pages.flat_map { |page| page.at(place) }
      end

      # Whether each answer lacks words that the baseline always gives for that very request.
      #
      #: (String) -> bool
      def loses_own_words?(place)
        repeated = @pairs.select { |pair| pair.repeats.any? }
        repeated.size >= FEWEST && repeated.all? do |pair|
          (common([pair.before, *pair.repeats], place) - fixed(place) - pair.after.at(place)).any?
        end
      end

      #: (Array[Page], String) -> Array[String]
      def common(pages, place) = pages.map { |page| page.at(place).uniq }.reduce(:&).to_a

      # True if most of the `whole` is gone from the page, and it is an error or nearly empty.
      #
      #: (Page, Page) -> bool
      def lost?(whole, page)
        before = content(whole)
        after = content(page)
        return false unless (before - after).size * 2 > before.size
        return true if (page.masked.scan(ERROR) - whole.masked.scan(ERROR)).any?

        after.size * 10 < before.size && (after - before).size * 2 >= after.size
      end

      #: (Page) -> Array[String]
      def content(page)
        texts = page.words.reject { |place, _| place == "status" || place.end_with?("<>") }
        texts.values.flatten.grep(/[[:alnum:]]/)
      end

      # Of too many marks, every round keeps the smallest, so that rounds can still match.
      #
      #: (bool) -> Array[String]
      def stored_marks(in_varying)
        places = @marks.values.flat_map(&:to_a)
        places.select! { |place, _| varying.include?(place) == in_varying }
        marks = places.flat_map do |place, words|
          words.map { |word| "#{digest(place)}:#{digest(word)}" }
        end
        marks.uniq.min(MOST_MARKS)
      end

      # The digest is too short to reveal a page's words.
      #
      #: (String) -> String
      def digest(text) = format("%06x", Zlib.crc32(text) & 0xffffff)
    end
  end
end
