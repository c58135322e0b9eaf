# frozen_string_literal: true

module Paceline
  module Load
    # One piece of work, given to every variant in turn. The same seed and index
    # mean the same work. With `actions`, it is drawn only from the actions of those names.
    Slice = Struct.new(
      :phase, #: Symbol
      :seed, #: Integer
      :index, #: Integer
      :actions #: Array[String]?
    )

    # Finds the slices that follow it.
    class Slice
      #: (Integer) -> Slice
      def later(steps) = Slice.new(phase, seed, index + steps, actions)
    end
  end
end
