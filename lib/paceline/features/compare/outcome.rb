# frozen_string_literal: true

module Paceline
  module Compare
    # What `Paceline.compare` and `Paceline.compare_app` return.
    # A method that takes a variant's name is about the second variant by default.
    class Outcome
      # @rbs!
      #   type name = (String | Symbol)?

      # @rbs @result: Report::Result

      #: (Report::Result) -> void
      def initialize(result)
        @result = result
      end

      # The variants. The first is the baseline.
      #
      #: () -> Array[String]
      def names = @result.names

      # :better, :worse, :same or :undecided, as the report says it. A failed check of the
      # experiment makes it :undecided, whatever the interval is.
      #
      #: (?name) -> Symbol
      def outcome(name = nil) = @result.outcome(comparison(name))

      # The change of the deciding metric from the baseline, as a fraction.
      #
      #: (?name) -> Float
      def change(name = nil) = verdict(name).change

      # Nil if there are too few rounds for one.
      #
      #: (?name) -> Range[Float]?
      def interval(name = nil)
        found = verdict(name)
        low = found.low
        high = found.high
        low..high if low && high
      end

      # The answer in words, as the report starts with it.
      #
      #: () -> String
      def sentence = @result.sentences.join(" ")

      # The run folder.
      #
      #: () -> String
      def dir = @result.run.dir

      # The statistics alone, without the checks of the experiment.
      #
      #: (?name) -> Stats::Verdict
      def verdict(name = nil) = comparison(name).verdict

      # By name, for each variant but the first.
      #
      #: () -> Hash[String, Stats::Verdict]
      def verdicts = comparisons.transform_values(&:verdict)

      # As `--format json` prints it.
      #
      #: () -> Hash[String, untyped]
      def to_h = @result.to_h

      #: () -> String
      def to_s = Report::Formats::Text.render(@result)

      #: () -> String
      def inspect = "#<#{self.class} #{sentence}>"

      private

      #: () -> Hash[String, Report::Comparison]
      def comparisons
        @result.comparisons.primary.to_h { |one| [names.fetch(one.variant), one] }
      end

      #: (name) -> Report::Comparison
      def comparison(name)
        wanted = (name || names[1]).to_s
        comparisons.fetch(wanted) do
          raise KeyError, "There is no verdict on `#{wanted}`. " \
            "#{Spelling.hint(wanted, comparisons.keys)}"
        end
      end
    end
  end
end
