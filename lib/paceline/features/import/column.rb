# frozen_string_literal: true

module Paceline
  module Import
    # The values of one variant in one file. A value that is missing is nil, and
    # `metric` is nil where the file does not say what was measured.
    Column = Struct.new(
      :name, #: String
      :values, #: Array[Float?]
      :metric #: String?
    )
  end
end
