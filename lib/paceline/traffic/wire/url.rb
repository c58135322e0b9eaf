# frozen_string_literal: true

module Paceline
  module Wire
    # A place in the app. `host` is nil for the target's own host, and `path` has the query.
    Url = Struct.new(
      :host, #: String?
      :path #: String
    )
  end
end
