# frozen_string_literal: true

module Paceline
  module Testing
    # For RSpec.
    module Matchers
      #: (Integer) -> Matcher
      def make_queries_at_most(most) = Matcher.new("make queries at most #{most}") { |block| Budget.queries(most, &block) }

      #: (Integer, ?warmup: bool) -> Matcher
      def allocate_at_most(most, warmup: true)
        Matcher.new("allocate at most #{most}") { |block| Budget.allocations(most, warmup: warmup, &block) }
      end

      #: (?records: Integer) -> Matcher
      def make_no_n_plus_one(records: 2) = Matcher.new("make no N+1") { |block| Budget.no_n_plus_one(records: records, &block) }

      #: (**untyped) { () -> untyped } -> untyped
      def paceline_profile(**options, &block) = Profiling.new(::RSpec.current_example&.full_description || "RSpec", **options).run(&block)
    end
  end
end
