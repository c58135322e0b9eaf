# frozen_string_literal: true

module Paceline
  module Testing
    # Checks a block against limits that do not depend on the clock. Minitest and RSpec share these.
    module Budgets
      LISTED = 10
      CALLERS = 2

      class << self
        #: [T] (Integer) { () -> T } -> Outcome[T]
        def queries(most, &block)
          check(most, 0)
          queries = Queries.new
          value = queries.watch(&block)
          steps = queries.counted
          groups = steps.group_by { |step| [step.query.fingerprint, step.query.lines.first] }
          lines = groups.values.sort_by { |same| -same.size }.map do |same|
            "#{same.size} x #{same.first}#{place(same.fetch(0))}"
          end
          Outcome.new(value, kept: steps.size <= most, found: list("made #{steps.size}", lines),
            expected: "make at most #{most} #{(most == 1) ? "query" : "queries"}")
        end

        # The first run of a block may load code and fill caches, so a warm-up comes first.
        # Without one, the counting code itself is still warmed up.
        #
        #: [T] (Integer, ?warmup: bool) { () -> T } -> Outcome[T]
        def allocations(most, warmup: true, &block)
          check(most, 0)
          warmup ? count_objects(&block) : count_objects { nil }
          count, value = count_objects(&block)
          Outcome.new(value, kept: count <= most, found: "allocated #{Figures.whole(count)}",
            expected: "allocate at most #{Figures.count(most, "object")}")
        end

        # Tests have few fixtures, so by default a loop over two records is reported.
        #
        #: [T] (?records: Integer) { () -> T } -> Outcome[T]
        def no_n_plus_one(records: 2, &block)
          check(records, 2)
          queries = Queries.new
          value = queries.watch(&block)
          lines = queries.loops(records).map do |found|
            "#{found.advice}#{place(found.first)}#{callers(found.first)}"
          end.uniq
          Outcome.new(value, kept: lines.empty?, expected: "make no N+1 query",
            found: list("made #{lines.empty? ? "none" : lines.size}", lines))
        end

        private

        #: (Integer, Integer) -> void
        def check(number, least)
          return if number.is_a?(Integer) && number >= least

          raise ArgumentError, "expected a whole number from #{least}, not #{number.inspect}"
        end

        #: [T] () { () -> T } -> [Integer, T]
        def count_objects
          before = allocated
          value = yield
          [allocated - before, value]
        end

        #: () -> Integer
        def allocated = ::GC.stat(:total_allocated_objects)

        #: (PacelineProbe::Audit::Step) -> String
        def place(step)
          step.query.lines.first(1).map { |file, line| "\n      at #{file}:#{line}" }.join
        end

        # The fix belongs where the records are fetched. That is usually a caller of the line that
        # runs the query.
        #
        #: (PacelineProbe::Audit::Step) -> String
        def callers(step)
          lines = step.query.lines.uniq.drop(1).first(CALLERS)
          lines.map { |file, line| "\n      from #{file}:#{line}" }.join
        end

        #: (String, Array[String]) -> String
        def list(heading, lines)
          more = "and #{lines.size - LISTED} more" if lines.size > LISTED
          ["#{heading}#{":" if lines.any?}", *lines.first(LISTED), *more].join("\n  ")
        end
      end
    end
  end
end
