# frozen_string_literal: true

module Paceline
  module Load
    # One request on a server that had to share its core, in seconds. The request took `wall`.
    # By the time that its threads were looked at, `late` after that, they had `ran` for so long,
    # and had been `queued` for a core.
    CoreTime = Struct.new(
      :wall, #: Float
      :late, #: Float
      :ran, #: Float
      :queued, #: Float
      keyword_init: true
    )

    class CoreTime
      # The time without the wait for a core. Two threads can wait at the same moment, and that
      # would be taken off twice, so it is never less than the time that the request ran.
      #
      #: () -> Float
      def own = [wall - queued, ran, wall / 1000].max
    end
  end
end
