# frozen_string_literal: true

module Paceline
  module Load
    # Timed requests that a round sends after the scenario's own mix. They are only of the named
    # `actions`, and there are `ratio` slices of them for each slice of the mix.
    Extra = Struct.new(
      :actions, #: Array[String]
      :ratio #: Float
    )
  end
end
