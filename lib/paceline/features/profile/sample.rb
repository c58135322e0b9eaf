# frozen_string_literal: true

module Paceline
  module Profile
    # What was measured at one stack. The weight is in milliseconds or objects, and `times` counts
    # samples or calls. The endpoint is nil outside a request.
    Sample = Struct.new(
      :node, #: Integer
      :endpoint, #: Integer?
      :thread, #: String
      :state, #: String
      :weight, #: Float
      :times #: Integer
    )
  end
end
