# frozen_string_literal: true

module Paceline
  module Experiment
    # Compares what variants answered to the same request. A variant that serves
    # less, or something else, is not faster. Between slices it only counts, and keeps
    # a few unequal pairs. They are read once the timing is over.
    class Twins
      # Of an endpoint's unequal pairs the first few are kept, and then ever fewer.
      FIRST = 4
      MOST_BYTES = 64 << 20

      # The baseline is asked again for so many of an endpoint's pairs, for about that long.
      REPEATED_PAIRS = 4
      REPEAT_SECONDS = 0.2

      BLANK = /\A\s*(?:\[\]|\{\}|null)?\s*\z/n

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

      # The first of the works is the baseline's.
      #
      #: (Array[Load::Work]) -> void
      def compare(works)
        works.each_with_index { |work, variant| count_bodies(work, variant) }
        baseline = works.fetch(0)
        endpoint = baseline.samples.last&.endpoint
        return unless endpoint && baseline.answer

        @written ||= baseline.url.nil?
        works.each_with_index.drop(1).each { |work, variant| pair(baseline, work, variant, endpoint) }
      end

      # What the round's file keeps of a variant. The baseline must still be up.
      #
      #: (Integer, Secrets) -> Hash[String, untyped]
      def to_h(variant, secrets)
        checks = @kept.fetch(variant).transform_values { |kept| PageCheck.new(unlike(kept), written: @written) }
        alike = one_page_for_several(checks.values)
        twins = (@equal.fetch(variant).keys | checks.keys).to_h do |endpoint|
          compared = @equal.fetch(variant)[endpoint].to_i + @kept.fetch(variant)[endpoint].to_a.size
          [endpoint, [compared, checks[endpoint]&.differing.to_a.size]]
        end
        {"twins" => twins, "bodies" => @bodies.fetch(variant), "pages" => checks.transform_values { |check| check.to_h(alike, secrets) }}
      end

      private

      # This needs no twin, so it holds under any load.
      #
      #: (Load::Work, Integer) -> void
      def count_bodies(work, variant)
        work.samples.each do |sample|
          next unless sample.ok? && sample.status.between?(200, 299)

          bytes = sample.bytes
          own = (@bodies.fetch(variant)[sample.endpoint] ||= {"count" => 0, "empty" => 0, "smallest" => bytes, "largest" => bytes})
          own["count"] += 1
          own["empty"] += 1 if empty?(work, sample)
          own["smallest"] = bytes if bytes < own["smallest"]
          own["largest"] = bytes if bytes > own["largest"]
        end
      end

      #: (Load::Work, Load::Sample) -> bool
      def empty?(work, sample)
        answer = work.answer or return sample.bytes.zero?

        answer.bytesize < 16 && answer.b.match?(BLANK)
      end

      # Pairs of very different size are counted apart, so that a rare one is kept too.
      #
      #: (Load::Work, Load::Work, Integer, Integer) -> void
      def pair(baseline, work, variant, endpoint)
        return unless work.answer && (baseline.samples + work.samples).all?(&:ok?)
        return @equal.fetch(variant)[endpoint] += 1 if work.answer == baseline.answer && statuses(work) == statuses(baseline)

        sizes = [baseline, work].map { |side| side.answer.to_s.bytesize }
        seen = @unequal.fetch(variant)[[endpoint, sizes.min.to_i * 10 < sizes.max.to_i * 9]] += 1
        return unless seen == 1 || (@bytes < MOST_BYTES && (seen <= FIRST || seen.nobits?(seen - 1)))

        @bytes += sizes.sum
        (@kept.fetch(variant)[endpoint] ||= []) << [baseline, work]
      end

      #: (Load::Work) -> Array[Integer]
      def statuses(work) = work.samples.map(&:status)

      #: (Load::Work) -> Page
      def page(work) = Page.new(statuses(work), work.answer.to_s)

      # The pairs that masks do not make alike.
      #
      #: (Array[[Load::Work, Load::Work]]) -> Array[PageCheck::Pair]
      def unlike(kept)
        found = kept.to_h { |baseline, work| [baseline, PageCheck::Pair.new(baseline.url, page(baseline), page(work), [])] }
        found.reject! { |_, pair| pair.before.like?(pair.after) }
        deadline = Clock.now + REPEAT_SECONDS
        found.first(REPEATED_PAIRS).each { |baseline, pair| pair.repeats = repeats(baseline) if Clock.now < deadline }
        found.values
      end

      #: (Load::Work) -> Array[Page]
      def repeats(work)
        @repeats[work] ||= 2.times.filter_map { work.again&.call }.map { |body| Page.new(statuses(work), body) }
      end

      # The pairs in which a variant gave one page for requests that have different pages in the baseline.
      #
      #: (Array[PageCheck]) -> Array[PageCheck::Pair]
      def one_page_for_several(checks)
        rows = checks.flat_map do |check|
          check.differing.map { |pair| [pair, pair.before.words.except(*check.varying), pair.after.words.except(*check.varying)] }
        end #: Array[untyped]
        groups = rows.group_by(&:last).values.select do |same|
          same.uniq { |pair, _, _| pair.url }.uniq { |_, before, _| before }.size > 1
        end
        groups.flatten(1).map(&:first)
      end
    end
  end
end
