# frozen_string_literal: true

require "set"

module Paceline
  module Experiment
    # Compares each variant's response with the baseline's to the same request. A variant that
    # serves less, or something else, is not faster. Between slices it only counts, and keeps a
    # few unequal pairs. Those are parsed after the timing is over.
    class ResponseCheck
      # Keeps an endpoint's first unequal pairs, and then the 8th, the 16th and so on.
      FIRST = 4
      MOST_BYTES = 64 << 20

      # For each endpoint, the baseline gets this many requests again, within these seconds.
      REPEATED_PAIRS = 4
      REPEAT_SECONDS = 0.2

      BLANK = /\A\s*(?:\[\]|\{\}|null)?\s*\z/n

      # A pair, with each page's words in the places that do not vary by themselves.
      Stable = Struct.new(
        :pair, #: PageCheck::Pair
        :before, #: Hash[String, Array[String]]
        :after #: Hash[String, Array[String]]
      )

      # By the baseline's work.
      # @rbs! type pairs = Hash[Load::Work, PageCheck::Pair]

      # @rbs! type renamed = Array[[PageCheck::Pair, Swaps::Swap]]

      # Each has an entry for each variant.
      #
      # @rbs @bodies: Array[Hash[Integer, Hash[String, Integer]]]
      # @rbs @equal: Array[Hash[Integer, Integer]]
      # @rbs @unequal: Array[Hash[[Integer, bool], Integer]]
      # @rbs @kept: Array[Hash[Integer, Array[[Load::Work, Load::Work]]]]

      # @rbs @bytes: Integer
      # @rbs @written: bool
      # @rbs @repeats: Hash[Load::Work, Array[Page]]

      #: (Integer) -> void
      def initialize(variants)
        @bodies = Array.new(variants) { {} }
        @equal = Array.new(variants) { Hash.new(0) }
        @unequal = Array.new(variants) { Hash.new(0) }
        @kept = Array.new(variants) { {} }
        @bytes = 0
        @written = false
        @repeats = {}
      end

      # The first work is the baseline's.
      #
      #: (Array[Load::Work]) -> void
      def compare(works)
        works.each_with_index { |work, variant| count_bodies(work, variant) }
        baseline = works.fetch(0)
        endpoint = baseline.endpoint
        return unless endpoint && baseline.answer

        @written ||= baseline.url.nil?
        (1...works.size).each { |variant| pair(baseline, works.fetch(variant), variant, endpoint) }
      end

      # A variant's part of the round's file. The baseline must still be running.
      # "twins" has, by endpoint, how many pairs were compared and how many of them differ.
      #
      #: (Integer, Secrets) -> Hash[String, untyped]
      def to_h(variant, secrets)
        kept = @kept.fetch(variant)
        equal = @equal.fetch(variant)
        checks = page_checks(kept.transform_values { |pairs| unlike(pairs) })
        alike = one_page_for_several(checks.values)
        twins = (equal.keys | checks.keys).to_h do |endpoint|
          compared = equal[endpoint].to_i + kept[endpoint].to_a.size
          [endpoint, [compared, checks[endpoint]&.differing.to_a.size]]
        end
        pages = checks.transform_values { |check| check.to_h(alike, secrets) }
        {"twins" => twins, "bodies" => @bodies.fetch(variant), "pages" => pages}
      end

      private

      # Sizes need no pairing of requests, so this check works under any load.
      #
      #: (Load::Work, Integer) -> void
      def count_bodies(work, variant)
        work.samples.each do |sample|
          next unless sample.ok? && sample.status.between?(200, 299)

          bytes = sample.bytes
          own = @bodies.fetch(variant)[sample.endpoint] ||=
            {"count" => 0, "empty" => 0, "smallest" => bytes, "largest" => bytes}
          own["count"] += 1
          own["empty"] += 1 if empty?(work, sample)
          own["smallest"] = bytes if bytes < own["smallest"]
          own["largest"] = bytes if bytes > own["largest"]
        end
      end

      #: (Load::Work, Load::Sample) -> bool
      def empty?(work, sample)
        answer = work.answer
        return sample.bytes.zero? unless answer

        answer.bytesize < 16 && answer.b.match?(BLANK)
      end

      #: (Load::Work, Load::Work, Integer, Integer) -> void
      def pair(baseline, work, variant, endpoint)
        return unless work.answer && (baseline.samples + work.samples).all?(&:ok?)

        if work.answer == baseline.answer && statuses(work) == statuses(baseline)
          @equal.fetch(variant)[endpoint] += 1
        else
          add_unequal(baseline, work, variant, endpoint)
        end
      end

      # Pairs of very different sizes are counted separately, so that a rare one is kept too.
      #
      #: (Load::Work, Load::Work, Integer, Integer) -> void
      def add_unequal(baseline, work, variant, endpoint)
        sizes = [baseline, work].map { |side| side.answer.to_s.bytesize }
        sizes_differ = sizes.min.to_i * 10 < sizes.max.to_i * 9
        seen = @unequal.fetch(variant)[[endpoint, sizes_differ]] += 1
        due = seen <= FIRST || seen.nobits?(seen - 1)
        keep = seen == 1 || (due && @bytes < MOST_BYTES)
        return unless keep

        @bytes += sizes.sum
        (@kept.fetch(variant)[endpoint] ||= []) << [baseline, work]
      end

      #: (Load::Work) -> Array[Integer]
      def statuses(work) = work.samples.map(&:status)

      #: (Load::Work) -> Page
      def page(work) = Page.new(statuses(work), work.answer.to_s)

      # The pairs that still differ once tokens and times are masked.
      #
      #: (Array[[Load::Work, Load::Work]]) -> pairs
      def unlike(kept)
        found = kept.to_h do |baseline, work|
          [baseline, PageCheck::Pair.new(baseline.url, page(baseline), page(work), [])]
        end
        found.reject { |_, pair| pair.before.like?(pair.after) }
      end

      # An id that one endpoint stores shows on the others, so all are read together.
      #
      #: (Hash[Integer, pairs]) -> Hash[Integer, PageCheck]
      def page_checks(endpoints)
        all = @written ? endpoints.values.flat_map(&:values) : [] #: Array[PageCheck::Pair]
        swaps = all.to_h { |pair| [pair, pair.before.swaps(pair.after)] }
        swaps.compare_by_identity
        ids = stored_ids(swaps.values)
        endpoints.transform_values do |pairs|
          renamed = @written ? renamed_swaps(with_repeats(pairs), swaps, ids) : [] #: renamed
          PageCheck.new(with_repeats(rename(pairs, ids)), written: @written, renamed: renamed)
        end
      end

      # Only those that last. A word that is drawn for each response can come back by chance.
      #
      #: (Array[PageCheck::Pair], Hash[PageCheck::Pair, Swaps], StoredIds) -> renamed
      def renamed_swaps(pairs, swaps, ids)
        found = pairs.flat_map do |pair|
          own = swaps.fetch(pair).list.select { |swap| ids.include?(swap) && !swap.masked }
          own.uniq(&:before).map { |swap| [pair, swap] } #: renamed
        end
        seen = found.map { |_, swap| swap.before }.tally
        found.select do |pair, swap|
          repeated = pair.repeats.any? && pair.repeats.all? { |page| page.include?(swap.before) }
          repeated || seen.fetch(swap.before) > 1
        end
      end

      # Numbers and a lone plain word are left as they are, so that a diff can show them.
      # If one is an id after all, it does not come back in another round.
      #
      #: (Array[Swaps]) -> StoredIds
      def stored_ids(responses)
        series = Swaps.spots_with_several(responses.flat_map(&:list))
        StoredIds.new(responses) do |swap|
          both = swap.before + swap.after
          both.match?(/\D/) && (both.match?(/\d|\B[A-Z]/) || series.intersect?(swap.spots.to_set))
        end
      end

      #: (pairs, StoredIds) -> pairs
      def rename(pairs, ids)
        found = pairs.transform_values do |pair|
          before, after = ids.rename(pair.before, pair.after)
          PageCheck::Pair.new(pair.url, before, after, [])
        end
        found.reject { |_, pair| pair.before.like?(pair.after) }
      end

      #: (pairs) -> Array[PageCheck::Pair]
      def with_repeats(found)
        deadline = Clock.now + REPEAT_SECONDS
        found.first(REPEATED_PAIRS).each do |baseline, pair|
          pair.repeats = repeats(baseline) if Clock.now < deadline
        end
        found.values
      end

      #: (Load::Work) -> Array[Page]
      def repeats(work)
        @repeats[work] ||= begin
          bodies = 2.times.filter_map { work.again&.call }
          bodies.map { |body| Page.new(statuses(work), body) }
        end
      end

      # The pairs where a variant gave one page for several URLs, and the baseline did not.
      #
      #: (Array[PageCheck]) -> Array[PageCheck::Pair]
      def one_page_for_several(checks)
        rows = checks.flat_map do |check|
          check.differing.map do |pair|
            Stable.new(pair, check.stable_words(pair.before), check.stable_words(pair.after))
          end
        end
        groups = rows.group_by(&:after).values.select do |same|
          same.uniq { |row| row.pair.url }.uniq(&:before).size > 1
        end
        groups.flat_map { |same| same.map(&:pair) }
      end
    end
  end
end
