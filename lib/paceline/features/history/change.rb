# frozen_string_literal: true

module Paceline
  module History
    # A step or a creep in one track. It lies after one place of the branch, and at or before another.
    Change = Struct.new(
      :kind, #: Symbol
      :track, #: Track
      :after, #: Integer
      :upto, #: Integer
      :likeliest, #: Integer?
      :log_ratio, #: Float
      :error, #: Float
      keyword_init: true
    )
  end
end
