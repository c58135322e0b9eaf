# frozen_string_literal: true

module Paceline
  module Diff
    # One endpoint in one step, on the baseline and on a variant.
    class Pair
      # Smaller differences are noise: Ruby's own caches allocate, and tokens vary in length.
      # Each has a share and an amount, and a difference must exceed both.
      NOISE = {
        "allocations" => [0.02, 20], "bytes" => [0.02, 32]
      }.freeze #: Hash[String, [Float, Integer]]

      attr_reader :step #: Step
      attr_reader :before #: Request
      attr_reader :after #: Request

      attr_writer :ids #: Experiment::StoredIds?

      # @rbs @pages: [Experiment::Page, Experiment::Page]?

      #: (String, Integer, Integer) -> bool
      def self.noise?(name, difference, amount)
        share, least = NOISE[name] || [0.0, 0]
        difference.abs <= [amount * share, least].max.to_f
      end

      #: (Step, Request, Request) -> void
      def initialize(step, before, after)
        @step = step
        @before = before
        @after = after
      end

      #: () -> bool
      def failed? = !(before.failure || after.failure).nil?

      #: () -> bool
      def runs_changed_code? = [before, after].any? { |side| side.amounts.key?("changed_code") }

      # While code is being loaded, only the queries can be compared.
      #
      #: () -> bool
      def differs?
        return true if status_differs? || statements.any? { |sql| runs_change(sql) != 0 }
        return false if step.warmup

        Run::Counts::AMOUNTS.any? { |name| change(name) != 0 } || pages_differ?
      end

      #: () -> Experiment::Swaps?
      def swaps = failed? ? nil : after.swaps(before)

      # Both pages, with one name for each stored id.
      #
      #: () -> [Experiment::Page, Experiment::Page]
      def pages
        @pages ||= (@ids&.rename(before.page, after.page) if swaps) || [before.page, after.page]
      end

      #: () -> bool
      def pages_differ? = !pages.first.like?(pages.last)

      # True if the pages differ in words that may yet turn out to be stored ids.
      #
      #: () -> bool
      def doubtful_ids? = swaps&.list.to_a.any? { |swap| !swap.masked && !@ids&.include?(swap) }

      #: () -> bool
      def status_differs?
        before.statuses != after.statuses || before.failure.nil? != after.failure.nil?
      end

      # Zero if the difference is noise.
      #
      #: (String) -> Integer
      def change(name)
        difference = after.amounts[name] - before.amounts[name]
        Pair.noise?(name, difference, before.amounts[name]) ? 0 : difference
      end

      #: (String) -> Integer
      def runs_change(sql) = after.runs(sql) - before.runs(sql)

      #: () -> Array[String]
      def statements = (before.queries.keys + after.queries.keys).map(&:sql).uniq

      # Where a statement's count changed most. Files are compared, as an edit moves the lines.
      #
      #: (String) -> Request::Query?
      def place(sql)
        more, fewer = runs_change(sql).positive? ? [after, before] : [before, after]
        candidates = more.queries.select { |query, _| query.sql == sql }
        best = candidates.max_by do |query, count|
          [in_file(more, query) - in_file(fewer, query), count - fewer.queries[query]]
        end
        best&.first
      end

      private

      #: (Request, Request::Query) -> Integer
      def in_file(request, wanted)
        same = request.queries.select { |query, _| query.sql == wanted.sql }
        same.sum { |query, count| (query.file == wanted.file) ? count : 0 }
      end
    end
  end
end
