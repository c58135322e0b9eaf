# frozen_string_literal: true

module Paceline
  module Tune
    # The budget ended in the middle of some work.
    class OutOfTime < InputError
      MESSAGE = "The budget ended before any setting could be tried. Raise --budget."

      #: (?String) -> void
      def initialize(message = MESSAGE) = super
    end
  end
end
