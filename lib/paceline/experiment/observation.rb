# frozen_string_literal: true

module Paceline
  module Experiment
    # A subject at one moment: what is really running, and what it has counted.
    Observation = Struct.new(
      :facts, #: Hash[String, untyped]
      :counters, #: Hash[String, Integer?]
      :startup, #: Float?
      :memory_mb, #: Float?
      :notes, #: Array[[String, String]]
      :restless, #: bool
      keyword_init: true
    )
  end
end
