# frozen_string_literal: true

require "set"

module Paceline
  module Report
    # Finds the endpoints at which a variant's responses differ from the baseline's.
    # A request's twin is the same request, sent to the baseline.
    class Responses
      # `kind` is :empty, :collapsed (an error page, or one page for every URL) or :changed.
      Difference = Struct.new(
        :endpoint, #: Integer
        :kind, #: Symbol
        :diff #: Array[String]
      )

      # How the pages of one endpoint differed from the baseline's in one round.
      class Pages < Run::Record
        def diff = required("diff") #: Array[String]
        def collapsed? = !!raw("collapsed") #: bool
        def baseline_collapsed? = !!raw("baseline_collapsed") #: bool

        # Digests of the places that vary in the baseline, and of each difference.
        def varying = required("varying") #: Array[String]
        def marks = raw("marks").to_a #: Array[String]
        def marks_in_varying = raw("marks_in_varying").to_a #: Array[String]
        def marks_of_ids = raw("marks_of_ids").to_a #: Array[String]
      end

      # The successful responses of one endpoint in one round.
      class Bodies < Run::Record
        def count = required("count") #: Integer
        def empty = required("empty") #: Integer
        def sizes = [raw("smallest"), raw("largest")] #: Array[Integer]
      end

      BREAKAGES = {
        empty: "empty bodies", collapsed: "an error page, or one page for all,"
      }.freeze #: Hash[Symbol, String]

      # Fewer responses than this say nothing about their sizes.
      FEWEST_SIZES = 30

      MOST_DIFFS = 8

      # @rbs @result: Result
      # @rbs @run: Run::Folder
      # @rbs @variant: Integer
      # @rbs @differences: Array[Difference]?

      #: (Result, Integer) -> void
      def initialize(result, variant)
        @result = result
        @run = result.run
        @variant = variant
      end

      #: () -> Array[Difference]
      def differences
        return [] if @variant.zero? || @run.unit != "request"

        @differences ||= @run.endpoints.each_index.filter_map { |endpoint| difference(endpoint) }
      end

      # The names of the endpoints with these differences.
      #
      #: (?Array[Difference]) -> Array[String]
      def endpoints(found = differences) = found.map { |each| @run.endpoints.fetch(each.endpoint) }

      # Says how the variant's pages are broken, at one endpoint or at any. The speed of a broken
      # page means nothing.
      #
      #: (?Integer?) -> String?
      def breakage(endpoint = nil)
        broken = differences.select { |found| BREAKAGES.key?(found.kind) }
        broken = broken.select { |found| found.endpoint == endpoint } if endpoint
        return if broken.empty?

        what = BREAKAGES.values_at(*(BREAKAGES.keys & broken.map(&:kind)))
        "the pages of #{name} differ: it answers with #{what.join(" or ")} " \
          "at #{Figures.list(endpoints(broken))}"
      end

      # A title, and the diff of one pair for each endpoint. Broken endpoints come first.
      #
      #: () -> [String, String]?
      def listing
        with_diff = differences.select { |found| found.diff.any? }
        return if with_diff.empty?

        shown = with_diff.partition { |found| BREAKAGES.key?(found.kind) }.flatten
        lines = shown.first(MOST_DIFFS).flat_map do |found|
          [@run.endpoints.fetch(found.endpoint), *found.diff.map { |line| "  #{line}" }]
        end
        lines << "#{shown.size - MOST_DIFFS} more are in the JSON." if shown.size > MOST_DIFFS
        title = "How the pages of #{name} (+) differ from those of #{@result.names.fetch(0)} (-)"
        [title, lines.join("\n")]
      end

      #: () -> Array[Hash[String, untyped]]
      def to_a
        differences.zip(endpoints).map do |found, endpoint|
          {"variant" => name, "endpoint" => endpoint, "kind" => found.kind.to_s,
           "diff" => found.diff}
        end
      end

      private

      #: () -> String
      def name = @result.names.fetch(@variant)

      #: (Integer) -> Difference?
      def difference(endpoint)
        rounds = confirmed_rounds(endpoint)
        kind = kind(endpoint, rounds)
        return if kind.nil? || (kind == :changed && other_data?)

        shown = rounds.find(&:collapsed?) || rounds.first
        Difference.new(endpoint, kind, shown ? shown.diff : [])
      end

      # With more rows, pages are expected to show more.
      #
      #: () -> bool
      def other_data?
        sizes = @run.plan.variants.values_at(0, @variant).compact.map(&:rows)
        sizes.map { |rows| rows.values.all?(1) ? nil : rows }.uniq.size > 1
      end

      #: (Integer, Array[Pages]) -> Symbol?
      def kind(endpoint, rounds)
        return :empty if emptied?(endpoint)
        return collapsed?(endpoint, rounds) ? :collapsed : :changed if rounds.any?
        return :collapsed if !twins? && one_small_size?(endpoint)

        :changed if !judged_by_round? && (many_twins_differ?(endpoint) || sizes_differ?(endpoint))
      end

      # What each round recorded about the endpoint under that key.
      #
      #: (String, Integer, ?Integer) -> Array[untyped]
      def stored(key, endpoint, variant = @variant)
        @run.measurements(variant).filter_map { |part| part.to_h.dig(key, endpoint.to_s) }
      end

      #: (Integer) -> Array[Pages]
      def pages(endpoint) = Pages.list(stored("pages", endpoint))

      #: (Integer, Integer) -> Array[Bodies]
      def bodies(endpoint, variant) = Bodies.list(stored("bodies", endpoint, variant))

      # Requests have no twins under concurrent load, or in runs that were not measured together.
      #
      #: () -> bool
      def twins? = @run.measurements(@variant).any? { |part| part.raw("twins").to_h.any? }

      # False if the run stored only how many twins differed, and not how.
      #
      #: () -> bool
      def judged_by_round?
        twins? && @run.measurements(@variant).all? { |part| part.to_h.key?("pages") }
      end

      # How many rounds must show a difference. A value that belongs to one boot does not repeat.
      #
      #: (Integer) -> Integer
      def rounds_needed(endpoint)
        quarter = (stored("twins", endpoint).size / 4.0).ceil
        [[2, quarter].max.to_i, @run.measurements(@variant).size].min.to_i
      end

      # The rounds that marked a difference which enough other rounds marked too. A place that
      # varies by itself in one round is ignored in all of them.
      #
      #: (Integer) -> Array[Pages]
      def confirmed_rounds(endpoint)
        return [] unless twins?

        rounds = pages(endpoint)
        varying = rounds.flat_map(&:varying).to_set
        marks = rounds.map do |round|
          steady = round.marks.reject { |mark| varying.include?(mark.split(":").fetch(0)) }
          steady | round.marks_in_varying | round.marks_of_ids
        end
        needed = rounds_needed(endpoint)
        confirmed = marks.flatten.tally.select { |_, count| count >= needed }.keys
        rounds.select.with_index { |_, index| marks.fetch(index).intersect?(confirmed) }
      end

      # The baseline may show its error page now and then, too.
      #
      #: (Integer, Array[Pages]) -> bool
      def collapsed?(endpoint, rounds)
        count = rounds.count(&:collapsed?)
        in_baseline = pages(endpoint).count(&:baseline_collapsed?)
        count >= rounds_needed(endpoint) && count > 2 * in_baseline
      end

      # True if more bodies are empty than the baseline's, beyond chance.
      #
      #: (Integer) -> bool
      def emptied?(endpoint)
        count, empty = totals(endpoint, @variant)
        baseline_count, baseline_empty = totals(endpoint, 0)
        return false if count.zero? || baseline_count.zero?
        return empty >= [3, count].min if baseline_empty.zero?

        expected = baseline_empty * count.fdiv(baseline_count)
        empty - expected > 3 * Math.sqrt(empty + expected)
      end

      # The number of bodies, and of empty ones.
      #
      #: (Integer, Integer) -> [Integer, Integer]
      def totals(endpoint, variant)
        rounds = bodies(endpoint, variant)
        [rounds.sum(&:count), rounds.sum(&:empty)]
      end

      # True if the variant's bodies all have one size, far below the baseline's smallest.
      #
      #: (Integer) -> bool
      def one_small_size?(endpoint)
        before = extreme_sizes(endpoint, 0)
        after = extreme_sizes(endpoint, @variant)
        return false unless before.any? && after.one?
        return false if totals(endpoint, @variant).first < FEWEST_SIZES

        after.fetch(0) * (before.one? ? 10 : 2) < before.min.to_i
      end

      #: (Integer, Integer) -> Array[Integer]
      def extreme_sizes(endpoint, variant) = bodies(endpoint, variant).flat_map(&:sizes).uniq

      # True if over a fifth of the twins differ.
      #
      #: (Integer) -> bool
      def many_twins_differ?(endpoint)
        tallies = stored("twins", endpoint)
        tallies.sum(&:last) * 5 > tallies.sum(&:first)
      end

      # True if the mean sizes differ by over a fifth, or if only one side has responses.
      #
      #: (Integer) -> bool
      def sizes_differ?(endpoint)
        tallies = [0, @variant].map { |variant| @result.totals.fetch(variant).tally }
        counts = tallies.map { |tally| tally.by_endpoint[endpoint]&.count.to_i }
        return false if counts.max.to_i < FEWEST_SIZES
        return true if counts.include?(0)

        sizes = tallies.zip(counts).map { |tally, count| tally.bytes[endpoint].fdiv(count.to_i) }
        largest = sizes.max.to_f
        largest - sizes.min.to_f > [largest / 5, 64.0].max
      end
    end
  end
end
