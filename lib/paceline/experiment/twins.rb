# frozen_string_literal: true

module Paceline
  module Experiment
    # Compares what variants answered to the same request. A variant that serves
    # less, or something else, is not faster.
    class Twins
      # Comparing costs time, so after the first few only a sample is compared.
      FIRST = 3
      EVERY = 10

      # What differs between any two responses: tokens, digests, ids and times.
      VOLATILE = %r{[\w+/=%-]{20,}|\h{8,}|\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?|\d+\.\d+ ?m?s\b}n

      # For each variant, by endpoint: how many were compared, and how many differed.
      attr_reader :tallies #: Array[Hash[Integer, Array[Integer]]]

      # @rbs @seen: Hash[Integer, Integer]

      #: (Integer) -> void
      def initialize(variants)
        @tallies = Array.new(variants) { {} }
        @seen = Hash.new(0)
      end

      # The first of the works is the baseline's.
      #
      #: (Array[Work]) -> void
      def compare(works)
        baseline = works.fetch(0)
        endpoint = baseline.samples.last&.endpoint
        answer = baseline.answer
        return unless endpoint && answer

        seen = @seen[endpoint] += 1
        return unless seen <= FIRST || (seen % EVERY).zero?

        works.each_with_index.drop(1).each do |work, index|
          tally = (tallies.fetch(index)[endpoint] ||= [0, 0])
          tally[0] += 1
          tally[1] += 1 unless work.samples.map(&:status) == baseline.samples.map(&:status) && alike?(answer, work.answer.to_s)
        end
      end

      private

      #: (String, String) -> bool
      def alike?(one, other)
        return true if one == other

        (one.bytesize - other.bytesize).abs <= [one.bytesize / 50, 64].max &&
          one.b.gsub(VOLATILE, "") == other.b.gsub(VOLATILE, "")
      end
    end
  end
end
