# frozen_string_literal: true

module Paceline
  module Memory
    # A living process. `born` tells it from a later one that is given the same id.
    WatchedProcess = Struct.new(
      :pid, #: Integer
      :parent, #: Integer
      :born, #: String
      :cpu_seconds, #: Float
      :program #: String
    )
  end
end
