# frozen_string_literal: true

module Paceline
  module Testing
    # Whether a block kept to a limit that does not depend on the clock, and the
    # words for a test that fails by it. Minitest and RSpec share these.
    class Budget
      LISTED = 10
      CALLERS = 2

      # The block's own.
      attr_reader :value #: untyped

      # What was expected, as in "expected the block to ...".
      attr_reader :claim #: String

      # @rbs @kept: bool
      # @rbs @found: String

      class << self
        #: (Integer) { () -> untyped } -> Budget
        def queries(most, &block)
          check(most, 0)
          queries = Queries.new(&block)
          steps = queries.counted
          groups = steps.group_by { |step| [step.query.fingerprint, step.query.lines.first] }.values.sort_by { |same| -same.size }
          lines = groups.map { |same| "#{same.size} x #{same.first}#{place(same.fetch(0))}" }
          new(steps.size <= most, "make at most #{most} #{(most == 1) ? "query" : "queries"}", list("made #{steps.size}", lines), queries.value)
        end

        # A first run loads code and fills caches, unless another test happened to come first.
        #
        #: (Integer, ?warmup: bool) { () -> untyped } -> Budget
        def allocations(most, warmup: true, &block)
          check(most, 0)
          warmup ? count_objects(&block) : count_objects { nil }
          count, value = count_objects(&block)
          new(count <= most, "allocate at most #{Figures.count(most, "object")}", "allocated #{Figures.whole(count)}", value)
        end

        # Fixtures are few, so two records are enough by default.
        #
        #: (?records: Integer) { () -> untyped } -> Budget
        def no_n_plus_one(records: 2, &block)
          check(records, 2)
          queries = Queries.new(&block)
          lines = queries.loops(records).map { |found| "#{found.advice}#{place(found.first)}#{callers(found.first)}" }.uniq
          new(lines.empty?, "make no N+1 query", list("made #{lines.empty? ? "none" : lines.size}", lines), queries.value)
        end

        private

        #: (untyped, Integer) -> void
        def check(number, least)
          raise ArgumentError, "expected a whole number from #{least}, not #{number.inspect}" unless number.is_a?(Integer) && number >= least
        end

        #: () { () -> untyped } -> [Integer, untyped]
        def count_objects
          before = allocated
          value = yield
          [allocated - before, value]
        end

        #: () -> Integer
        def allocated = ::GC.stat(:total_allocated_objects)

        #: (PacelineProbe::Audit::Step) -> String?
        def place(step) = step.query.lines.first&.then { |file, line| "\n      at #{file}:#{line}" }

        # The preload belongs where the records are fetched, which is seldom the model's line that runs the query.
        #
        #: (PacelineProbe::Audit::Step) -> String
        def callers(step) = step.query.lines.uniq.drop(1).first(CALLERS).map { |file, line| "\n      from #{file}:#{line}" }.join

        #: (String, Array[String]) -> String
        def list(heading, lines)
          more = "and #{lines.size - LISTED} more" if lines.size > LISTED
          ["#{heading}#{":" if lines.any?}", *lines.first(LISTED), *more].join("\n  ")
        end
      end

      #: (bool, String, String, untyped) -> void
      def initialize(kept, claim, found, value)
        @kept = kept
        @claim = claim
        @found = found
        @value = value
      end

      #: () -> bool
      def kept? = @kept

      # For a test that expected the opposite of what happened.
      #
      #: () -> String
      def complaint = "Expected the block #{"not " if kept?}to #{claim}, but it #{@found}"
    end
  end
end
