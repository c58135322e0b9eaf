# frozen_string_literal: true

module Paceline
  module Suite
    # What `Paceline.compare` gives back.
    class BlockOutcome
      # @rbs @result: Report::Result

      #: (Report::Result) -> void
      def initialize(result)
        @result = result
      end

      # By name, for each block but the first.
      #
      #: () -> Hash[String, Stats::Verdict]
      def verdicts = @result.comparisons.primary.to_h { |comparison| [@result.names.fetch(comparison.variant), comparison.verdict] }

      # That of the named block, or of the second.
      #
      #: (?(String | Symbol)) -> Stats::Verdict
      def verdict(name = @result.names.fetch(1)) = verdicts.fetch(name.to_s)

      # As `--format json` prints it.
      #
      #: () -> Hash[String, untyped]
      def to_h = @result.to_h

      #: () -> String
      def to_s = Report::Formats::Text.render(@result)

      #: () -> String
      def inspect = "#<#{self.class} #{@result.sentences.join(" ")}>"
    end
  end
end
