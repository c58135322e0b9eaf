# frozen_string_literal: true

require "zlib"

module Paceline
  module Experiment
    # Judges the twins of one endpoint in one round. The baseline against itself shows
    # which places vary anyway. Each difference beyond that leaves a mark, and a report
    # believes the marks that come back in other rounds.
    class PageCheck
      # `repeats` are further answers of the baseline to the same request.
      Pair = Struct.new(
        :url, #: String?
        :before, #: Page
        :after, #: Page
        :repeats #: Array[Page]
      )

      # Fewer pages than this cannot tell a fixed word from a lucky one.
      FEWEST = 3
      MOST_WORDS = 8
      MOST_MARKS = 60

      ERROR = /went wrong|error|exception|unavailable|not found|try again|maintenance|oops/i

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
        @varying = learn
        @fixed = {}
        @marks = {} #: Hash[Pair, Hash[String, Array[String]]]
        @marks.compare_by_identity
        pairs.each { |pair| @marks[pair] = marks(pair) }
      end

      #: () -> Array[Pair]
      def differing = @pairs.select { |pair| @marks.fetch(pair).any? }

      # What the round's file keeps. `alike` are pairs whose variant gave one page for several.
      #
      #: (Array[Pair], Secrets) -> Hash[String, untyped]
      def to_h(alike, secrets)
        found = {"varying" => varying.map { |place| digest(place) }} #: Hash[String, untyped]
        found["baseline_collapsed"] = true if @pairs.any? { |pair| ruined?(pair.after, pair.before) }
        collapsed = differing.find { |pair| ruined?(pair.before, pair.after) || alike.include?(pair) }
        shown = collapsed || differing.max_by { |pair| @marks.fetch(pair).size } or return found

        diff = PageDiff.new(shown.before, shown.after, secrets).lines(@marks.fetch(shown).keys)
        found.merge("marks" => stored_marks(false), "marks_in_varying" => stored_marks(true),
          "collapsed" => !collapsed.nil?, "diff" => diff)
      end

      private

      # A write cannot be sent again, so the endpoint's other answers stand in for its repeats.
      #
      #: () -> Array[String]
      def learn
        repeated = @pairs.flat_map { |pair| pair.repeats.flat_map { |page| pair.before.differences(page) } }
        return repeated.uniq if @pairs.any? { |pair| pair.repeats.any? }

        @pairs.flat_map { |pair| pair.before.differences(@pairs.fetch(0).before) }.uniq
      end

      # By place: the words that tell the difference, or "" where any difference there counts.
      #
      #: (Pair) -> Hash[String, Array[String]]
      def marks(pair)
        found = pair.before.differences(pair.after).to_h do |place|
          [place, varying.include?(place) ? marks_in_varying(pair, place) : marks_in_steady(pair, place)]
        end
        found.reject { |_, words| words.empty? }
      end

      # Another value may be the boot's own, such as a pid or a random id that it has stored.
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

      # Beside what varies, a place has words that the baseline always says, or never.
      #
      #: (Pair, String) -> Array[String]
      def marks_in_varying(pair, place)
        return [] if baseline_pages.size < FEWEST

        words = (fixed(place) - pair.after.at(place)).first(MOST_WORDS) + added(place).first(MOST_WORDS)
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

      # Whether most of a page is gone, and what stands for it tells of an error or is next to nothing.
      #
      #: (Page, Page) -> bool
      def ruined?(whole, page)
        before = content(whole)
        after = content(page)
        return false unless (before - after).size * 2 > before.size
        return true if page.masked.match?(ERROR) && (page.masked.scan(ERROR) - whole.masked.scan(ERROR)).any?

        after.size * 10 < before.size && (after - before).size * 2 >= after.size
      end

      #: (Page) -> Array[String]
      def content(page)
        page.words.flat_map { |place, words| place.match?(/\Astatus\z|<>\z/) ? [] : words }.grep(/[[:alnum:]]/)
      end

      # Every round keeps the same part of many marks, so that they can meet again.
      #
      #: (bool) -> Array[String]
      def stored_marks(in_varying)
        all = @marks.values.flat_map(&:to_a).select { |place, _| varying.include?(place) == in_varying }
        all.flat_map { |place, words| words.map { |word| "#{digest(place)}:#{digest(word)}" } }.uniq.min(MOST_MARKS)
      end

      # Too short to give a page's words away.
      #
      #: (String) -> String
      def digest(text) = format("%06x", Zlib.crc32(text) & 0xffffff)
    end
  end
end
