# frozen_string_literal: true

module Paceline
  module Experiment
    # A subject at one moment: what is really running, and what it has counted.
    # `warmup` is the fewest samples that warm it up, for one that is no app.
    Observation = Struct.new(
      :facts, #: Hash[String, untyped]
      :counters, #: Hash[String, Integer?]
      :startup, #: Float?
      :memory_mb, #: Float?
      :notes, #: Array[[String, String]]
      :restless, #: bool
      :warmup, #: Integer?
      keyword_init: true
    )
  end
end
