# frozen_string_literal: true

module Paceline
  module Cable
    # A step's `receive`: the message that every subscriber must get. `name` is for errors.
    Receipt = Struct.new(
      :name, #: String
      :endpoint, #: Integer
      :expectation #: Scenario::Expectation
    )
  end
end
