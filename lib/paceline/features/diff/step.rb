# frozen_string_literal: true

module Paceline
  module Diff
    # One walk through an action, which every side takes. Steps with the same `draw` fill the
    # scenario's placeholders with the same values. A `warmup` step loads code and fills caches.
    Step = Struct.new(
      :action, #: Scenario::Action
      :draw, #: Integer
      :warmup #: bool
    )
  end
end
