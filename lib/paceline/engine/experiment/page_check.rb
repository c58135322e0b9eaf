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
      # @rbs @renamed: ResponseCheck::renamed
      # @rbs @unsteady: Array[String]?
      # @rbs @fixed: Hash[String, Array[String]]
      # @rbs @marks: Hash[Pair, Hash[String, Array[String]]]

      # `written` says whether the scenario has changed the data. `renamed` has the swaps that
      # were taken for stored ids, each with its pair as it was sent.
      #
      #: (Array[Pair], written: bool, renamed: ResponseCheck::renamed) -> void
      def initialize(pairs, written:, renamed:)
        @pairs = pairs
        @renamed = renamed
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
        found.merge!(id_marks(secrets))
        return found unless shown

        diff = PageDiff.new(shown.before, shown.after, secrets).lines(@marks.fetch(shown).keys)
        found.merge("marks" => stored_marks(false), "marks_in_varying" => stored_marks(true),
          "collapsed" => !collapsed.nil?, "diff" => diff)
      end

      private

      # A word that was taken for a stored id is none if it comes back in another round.
      #
      #: (Secrets) -> Hash[String, untyped]
      def id_marks(secrets)
        return {} if @renamed.empty?

        marks = @renamed.map { |_, swap| "#{digest(swap.before)}:#{digest(swap.after)}" }
        pair = @renamed.fetch(0).first
        places = pair.before.differences(pair.after)
        {"marks_of_ids" => marks.uniq.min(MOST_MARKS),
         "diff" => PageDiff.new(pair.before, pair.after, secrets).lines(places)}
      end

      # A write cannot be sent again, so the endpoint's other answers replace its repeats.
      #
      #: () -> Array[String]
      def find_varying
        repeated = @pairs.flat_map do |pair|
          pair.repeats.flat_map { |page| pair.before.original.differences(page) }
        end
        return repeated.uniq if @pairs.any? { |pair| pair.repeats.any? }

        @pairs.flat_map { |pair| pair.before.differences(@pairs.fetch(0).before) }.uniq
      end

      # The places that vary even with no write between two answers.
      #
      #: () -> Array[String]
      def unsteady
        @unsteady ||= @pairs.flat_map do |pair|
          first, second = pair.repeats
          (first && second) ? first.differences(second) : []
        end
      end

      # By place: the words that show the difference, or "" if any difference there counts.
      #
      #: (Pair) -> Hash[String, Array[String]]
      def marks(pair)
        found = pair.before.differences(pair.after).to_h do |place|
          varies = varying.include?(place)
          words = varies ? marks_in_varying(pair, place) : marks_in_steady(pair, place)
          [place, words + lost_ids(pair, place)]
        end
        found.reject { |_, words| words.empty? }
      end

      #: (Pair, String) -> Array[String]
      def lost_ids(pair, place)
        lost = pair.before.lost_ids(pair.after, place)
        (lost.empty? || unsteady.include?(place)) ? [] : lost.last(MOST_WORDS)
      end

      # A different value may belong to this boot only, such as a pid.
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
