# frozen_string_literal: true

module Paceline
  module Load
    # What a server's threads did during one request, in seconds. They ran for `cpu`, and waited
    # for a core for `queued`. `unseen` is the part of `cpu` whose threads have ended since.
    CoreTime = Struct.new(
      :cpu, #: Float
      :queued, #: Float
      :unseen, #: Float
      keyword_init: true
    )
  end
end
