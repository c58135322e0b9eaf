# frozen_string_literal: true

module Paceline
  module Load
    # The result of one slice in one variant.
    class Work
      attr_reader :samples #: Array[Sample]

      # The time that counts for throughput, and the requests that succeeded in it.
      attr_reader :seconds #: Float
      attr_reader :done #: Float

      # The body to compare between variants, if the slice ends on a single page.
      attr_reader :answer #: String?

      # The endpoint that the answer belongs to.
      attr_reader :endpoint #: Integer?

      # The path of that page, if the slice sent only GET or HEAD requests.
      attr_reader :url #: String?

      # Sends the last request again, and returns the body if the status is the same.
      # Nil if that request was a write.
      attr_reader :again #: (^() -> String?)?

      # More keys for the round's file, from a slice that wrote its samples to the log itself.
      attr_reader :facts #: Hash[String, untyped]

      # By the name of a metric: its sum over the slice's samples.
      attr_reader :amounts #: Hash[String, Float]

      # The work of requests that were sent one after another.
      #
      #: (Array[Sample], ?facts: Hash[String, untyped], ?amounts: Hash[String, Float]) -> Work
      def self.of(samples, facts: {}, amounts: {})
        seconds = samples.sum(0.0, &:seconds)
        done = samples.count(&:ok?).to_f
        new(samples, seconds: seconds, done: done, facts: facts, amounts: amounts)
      end

      #: (Array[Sample], seconds: Float, done: Float, ?answer: String?, ?url: String?,
      #    ?again: (^() -> String?)?, ?facts: Hash[String, untyped],
      #    ?amounts: Hash[String, Float], ?endpoint: Integer?) -> void
      def initialize(samples, seconds:, done:, answer: nil, url: nil, again: nil, facts: {},
        amounts: {}, endpoint: samples.last&.endpoint)
        @endpoint = endpoint
        @amounts = amounts
        @facts = facts
        @samples = samples
        @seconds = seconds
        @done = done
        @answer = answer
        @url = url
        @again = again
      end
    end
  end
end
