# frozen_string_literal: true

module Paceline
  module Tune
    # The budget ended in the middle of some work.
    class OutOfTime < InputError
      #: (?String) -> void
      def initialize(message = "The budget ended before any setting could be tried. Raise --budget.") = super
    end
  end
end
