# frozen_string_literal: true

require "set"

module Paceline
  module Report
    # Finds the endpoints at which a variant answers otherwise than the baseline.
    class Responses
      # `kind` is :empty, :collapsed or :changed.
      Difference = Struct.new(
        :endpoint, #: Integer
        :kind, #: Symbol
        :diff #: Array[String]
      )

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

      # The names of those endpoints.
      #
      #: (?Array[Difference]) -> Array[String]
      def endpoints(those = differences) = those.map { |found| @run.endpoints.fetch(found.endpoint) }

      # Why the variant's speed means nothing, in all or at one endpoint, if it does not.
      #
      #: (?Integer?) -> String?
      def breakage(endpoint = nil)
        broken = differences.select { |found| found.kind != :changed && [nil, found.endpoint].include?(endpoint) }
        return if broken.empty?

        what = broken.map { |found| (found.kind == :empty) ? "empty bodies" : "an error page, or one page for all," }.uniq.sort.reverse
        "the pages of #{@result.names.fetch(@variant)} differ: it answers with #{what.join(" or ")} at #{Figures.list(endpoints(broken))}"
      end

      # A title, and the diff of one pair for each endpoint. Broken endpoints come first.
      #
      #: () -> [String, String]?
      def listing
        shown = differences.select { |found| found.diff.any? }.partition { |found| found.kind != :changed }.flatten
        return if shown.empty?

        lines = shown.zip(endpoints(shown)).first(MOST_DIFFS).flat_map { |found, name| [name, *found.diff.map { |line| "  #{line}" }] }
        lines << "#{shown.size - MOST_DIFFS} more are in the JSON." if shown.size > MOST_DIFFS
        ["How the pages of #{@result.names.fetch(@variant)} (+) differ from those of #{@result.names.fetch(0)} (-)", lines.join("\n")]
      end

      #: () -> Array[Hash[String, untyped]]
      def to_a
        differences.zip(endpoints).map do |found, name|
          {"variant" => @result.names.fetch(@variant), "endpoint" => name, "kind" => found.kind.to_s, "diff" => found.diff}
        end
      end

      private

      #: (Integer) -> Difference?
      def difference(endpoint)
        rounds = believed(endpoint)
        kind = kind(endpoint, rounds) or return
        shown = rounds.find { |round| round["collapsed"] } || rounds.first
        Difference.new(endpoint, kind, shown ? shown.fetch("diff") : [])
      end

      #: (Integer, Array[Hash[String, untyped]]) -> Symbol?
      def kind(endpoint, rounds)
        return :empty if emptied?(endpoint)
        return collapsed?(endpoint, rounds) ? :collapsed : :changed if rounds.any?
        return :collapsed if !twins? && one_small_size?(endpoint)

        :changed if !judged_by_round? && (often_unlike?(endpoint) || unlike_size?(endpoint))
      end

      # What each round has recorded of the endpoint under that key.
      #
      #: (String, Integer, ?Integer) -> Array[untyped]
      def stored(key, endpoint, variant = @variant)
        @run.measurements(variant).filter_map { |part| part.record.dig(key, endpoint.to_s) }
      end

      # Under concurrent load, and in runs that were not measured together, a request has no twin.
      #
      #: () -> bool
      def twins? = @run.measurements(@variant).any? { |part| part.record.fetch("twins").any? }

      # A run may have only the counts of its twins.
      #
      #: () -> bool
      def judged_by_round? = twins? && @run.measurements(@variant).all? { |part| part.record.key?("pages") }

      # A fluke, or a value that belongs to one boot, does not come back in other rounds.
      #
      #: (Integer) -> Integer
      def rounds_needed(endpoint)
        [[2, (stored("twins", endpoint).size / 4.0).ceil].max.to_i, @run.measurements(@variant).size].min.to_i
      end

      # The rounds that have a mark which enough others have too. What one round has seen to vary holds for all.
      #
      #: (Integer) -> Array[Hash[String, untyped]]
      def believed(endpoint)
        rounds = twins? ? stored("pages", endpoint) : [] #: Array[Hash[String, untyped]]
        varying = rounds.flat_map { |round| round.fetch("varying") }.to_set
        marks = rounds.map do |round|
          round["marks"].to_a.reject { |mark| varying.include?(mark.split(":").first) } | round["marks_in_varying"].to_a
        end
        needed = rounds_needed(endpoint)
        sure = marks.flatten.tally.select { |_, count| count >= needed }.keys
        rounds.select.with_index { |_, index| marks.fetch(index).intersect?(sure) }
      end

      # The baseline may show its error page now and then, too.
      #
      #: (Integer, Array[Hash[String, untyped]]) -> bool
      def collapsed?(endpoint, rounds)
        count = rounds.count { |round| round["collapsed"] }
        count >= rounds_needed(endpoint) && count > 2 * stored("pages", endpoint).count { |round| round["baseline_collapsed"] }
      end

      # Whether more bodies are empty than the baseline's, beyond chance.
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

      #: (Integer, Integer) -> [Integer, Integer]
      def totals(endpoint, variant)
        bodies = stored("bodies", endpoint, variant)
        [bodies.sum { |own| own.fetch("count") }, bodies.sum { |own| own.fetch("empty") }]
      end

      # Whether bodies of many sizes have become all alike, and much smaller than any of them.
      #
      #: (Integer) -> bool
      def one_small_size?(endpoint)
        before, after = [0, @variant].map do |variant|
          stored("bodies", endpoint, variant).flat_map { |own| own.values_at("smallest", "largest") }.uniq
        end
        return false unless before&.any? && after&.one? && totals(endpoint, @variant).first >= FEWEST_SIZES

        after.first * (before.one? ? 10 : 2) < before.min
      end

      #: (Integer) -> bool
      def often_unlike?(endpoint)
        tallies = stored("twins", endpoint)
        tallies.sum(&:last) * 5 > tallies.sum(&:first)
      end

      #: (Integer) -> bool
      def unlike_size?(endpoint)
        tallies = [0, @variant].map { |variant| @result.totals.fetch(variant).tally }
        counts = tallies.map { |tally| tally.by_endpoint[endpoint]&.count.to_i }
        sizes = tallies.zip(counts).map { |tally, count| tally.bytes[endpoint].fdiv([count.to_i, 1].max) }.sort
        counts.max.to_i >= FEWEST_SIZES && (counts.min == 0 || sizes.fetch(1) - sizes.fetch(0) > [sizes.fetch(1) / 5, 64].max)
      end
    end
  end
end
