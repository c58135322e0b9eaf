# frozen_string_literal: true

module Paceline
  module Watch
    # A living process. `born` tells it from a later one that is given the same id.
    Entry = Struct.new(
      :pid, #: Integer
      :parent, #: Integer
      :born, #: String
      :cpu_seconds, #: Float
      :program #: String
    )
  end
end
