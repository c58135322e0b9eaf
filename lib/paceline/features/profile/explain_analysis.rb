# frozen_string_literal: true

module Paceline
  module Profile
    # Reads the profiles of a run's diagnostic rounds, each just once.
    class ExplainAnalysis
      # @rbs @dir: String
      # @rbs @captures: Hash[String, Capture?]
      # @rbs @breakdowns: Hash[Capture, Breakdown]

      #: (String) -> void
      def initialize(dir)
        @dir = dir
        @captures = {}
        @breakdowns = {}
      end

      # One for each variant that was profiled beside the baseline.
      #
      #: (Run::Folder) -> Array[Difference]
      def differences(diagnostic)
        about = Stored.explanation(diagnostic)
        names = about.variants
        alpha = (1.0 - diagnostic.settings.confidence) / names.size
        names.filter_map do |name|
          pairs = captures(diagnostic, name).map do |before, after|
            [breakdown(before), breakdown(after)]
          end #: Array[[Breakdown, Breakdown]]
          next if pairs.empty?

          Difference.new(name, pairs, alpha: alpha, interval: about.options.interval.to_f)
        end
      end

      # The baseline's and the variant's profile of each round.
      #
      #: (Run::Folder, String) -> Array[[Capture, Capture]]
      def captures(diagnostic, name)
        diagnostic.rounds.filter_map do |round|
          before, after = round.pair(name).map do |part|
            @captures[part.profile.to_s] ||= Capture.of(@dir, part)
          end
          [before, after] if before && after && before.requests.any?
        end
      end

      private

      #: (Capture) -> Breakdown
      def breakdown(capture) = (@breakdowns[capture] ||= Breakdown.new(capture))
    end
  end
end
