# frozen_string_literal: true

module Paceline
  module Testing
    # For Minitest. Each assertion gives its block's value.
    #
    # @rbs module-self Object, _Test
    module Assertions
      # @rbs!
      #   interface _Test
      #     def name: () -> String
      #     def assert: (bool, untyped) -> void
      #     def message: (String?, String) { () -> String } -> untyped
      #   end

      #: (Integer, ?String?) { () -> untyped } -> untyped
      def assert_queries_at_most(most, note = nil, &block) = assert_paceline_budget(Budget.queries(most, &block), note)

      #: (Integer, ?String?, ?warmup: bool) { () -> untyped } -> untyped
      def assert_allocations_at_most(most, note = nil, warmup: true, &block)
        assert_paceline_budget(Budget.allocations(most, warmup: warmup, &block), note)
      end

      #: (?String?, ?records: Integer) { () -> untyped } -> untyped
      def assert_no_n_plus_one(note = nil, records: 2, &block) = assert_paceline_budget(Budget.no_n_plus_one(records: records, &block), note)

      #: (**untyped) { () -> untyped } -> untyped
      def paceline_profile(**options, &block) = Profiling.new("#{self.class}##{name}", **options).run(&block)

      private

      #: (Budget, String?) -> untyped
      def assert_paceline_budget(budget, note)
        assert(budget.kept?, message(note, "") { budget.complaint })
        budget.value
      end
    end
  end
end
