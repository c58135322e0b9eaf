# frozen_string_literal: true

module Paceline
  module Testing
    # For RSpec.
    module Matchers
      #: (Integer) -> Matcher
      def make_queries_at_most(most)
        Matcher.new("make queries at most #{most}") { |block| Budgets.queries(most, &block) }
      end

      #: (Integer, ?warmup: bool) -> Matcher
      def allocate_at_most(most, warmup: true)
        Matcher.new("allocate at most #{most}") do |block|
          Budgets.allocations(most, warmup: warmup, &block)
        end
      end

      #: (?records: Integer) -> Matcher
      def make_no_n_plus_one(records: 2)
        Matcher.new("make no N+1") { |block| Budgets.no_n_plus_one(records: records, &block) }
      end

      #: [T] (?mode: Symbol | String, ?out: String?) { () -> T } -> T
      def paceline_profile(mode: :wall, out: nil, &block)
        name = ::RSpec.current_example&.full_description || "RSpec"
        Profiling.new(name, mode: mode, out: out).run(&block)
      end
    end
  end
end
