# frozen_string_literal: true

module Paceline
  module Init
    # A record that `sign_in: { as: }` can sign in.
    Account = Struct.new(
      :code, #: String
      :staff #: bool
    )
  end
end
