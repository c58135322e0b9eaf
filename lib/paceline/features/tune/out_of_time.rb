# frozen_string_literal: true

module Paceline
  module Tune
    # The budget ended in the middle of some work.
    class OutOfTime < InputError
      PROBLEM = "The budget ended before any setting could be tried."

      #: (?String, ?remedy: String) -> void
      def initialize(problem = PROBLEM, remedy: "Raise --budget.")
        super(problem, code: :budget_too_small, flag: "--budget", remedy: remedy)
      end
    end
  end
end
