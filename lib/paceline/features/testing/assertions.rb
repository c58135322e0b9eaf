# frozen_string_literal: true

module Paceline
  module Testing
    # For Minitest. Each assertion returns its block's value.
    #
    # @rbs module-self Object, _Test
    module Assertions
      # @rbs!
      #   interface _Test
      #     def name: () -> String
      #     def assert: (bool, Proc) -> void
      #     def message: (String?, String) { () -> String } -> Proc
      #   end

      #: [T] (Integer, ?String?) { () -> T } -> T
      def assert_queries_at_most(most, note = nil, &block)
        assert_paceline_budget(Budgets.queries(most, &block), note)
      end

      #: [T] (Integer, ?String?, ?warmup: bool) { () -> T } -> T
      def assert_allocations_at_most(most, note = nil, warmup: true, &block)
        assert_paceline_budget(Budgets.allocations(most, warmup: warmup, &block), note)
      end

      #: [T] (?String?, ?records: Integer) { () -> T } -> T
      def assert_no_n_plus_one(note = nil, records: 2, &block)
        assert_paceline_budget(Budgets.no_n_plus_one(records: records, &block), note)
      end

      #: [T] (?mode: Symbol | String, ?out: String?) { () -> T } -> T
      def paceline_profile(mode: :wall, out: nil, &block)
        Profiling.new("#{self.class}##{name}", mode: mode, out: out).run(&block)
      end

      private

      #: [T] (Outcome[T], String?) -> T
      def assert_paceline_budget(outcome, note)
        assert(outcome.kept?, message(note, "") { outcome.failure_message })
        outcome.value
      end
    end
  end
end
