# frozen_string_literal: true

module Paceline
  module Experiment
    # A subject at one moment: what is really running, and what it has counted.
    class Observation
      # What the probe saw, such as the Ruby and the server. The round's file stores it as it is.
      attr_accessor :facts #: Hash[String, untyped]

      # Values of `GC.stat`, summed over the workers.
      attr_accessor :counters #: Hash[String, Integer?]

      # The seconds that its boot took.
      attr_accessor :startup #: Float?
      attr_accessor :memory_mb #: Float?

      # Warnings, each as a code and a message.
      attr_accessor :notes #: Array[[String, String]]

      # True if it never became idle between slices.
      attr_reader :restless #: bool

      # The fewest samples that warm it up. Nil for an app, where its JIT decides that.
      attr_reader :warmup #: Integer?

      #: (?facts: Hash[String, untyped], ?counters: Hash[String, Integer?], ?startup: Float?,
      #   ?memory_mb: Float?, ?notes: Array[[String, String]], ?restless: bool,
      #   ?warmup: Integer?) -> void
      def initialize(facts: {}, counters: {}, startup: nil, memory_mb: nil, notes: [],
        restless: false, warmup: nil)
        @facts = facts
        @counters = counters
        @startup = startup
        @memory_mb = memory_mb
        @notes = notes
        @restless = restless
        @warmup = warmup
      end
    end
  end
end
