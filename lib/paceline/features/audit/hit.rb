# frozen_string_literal: true

module Paceline
  module Audit
    # What one check of the probe found in one request.
    class Hit
      attr_reader :code #: String

      # Tells apart the findings of one line, such as two columns.
      attr_reader :subject #: String

      # The files and lines of the app that led to it, innermost first.
      attr_reader :lines #: Array[[String, Integer]]
      attr_reader :message #: String?

      # Set only if another user or setting could prove the hit wrong.
      attr_reader :remedy #: String?

      # What the remedy would gain.
      attr_reader :ms #: Float?
      attr_reader :mb #: Float?

      # What a patch for it needs to know, such as the columns of an index.
      attr_reader :facts #: Hash[String, untyped]

      # @rbs @clears: bool

      # `answer` is the probe's JSON.
      #
      #: (Hash[String, untyped]) -> void
      def initialize(answer)
        @code = answer.fetch("code")
        @subject = answer.fetch("subject")
        @lines = answer.fetch("lines")
        @message = answer["message"]
        @remedy = answer["remedy"]
        @ms = answer["ms"]
        @mb = answer["mb"]
        @facts = answer["facts"].to_h
        @clears = answer.fetch("clears", false)
      end

      # True if it is not a problem, but proof that the hits with the same `identity` are wrong.
      #
      #: () -> bool
      def clears? = @clears

      #: () -> [String, String, Array[[String, Integer]]]
      def identity = [code, subject, lines]
    end
  end
end
