# frozen_string_literal: true

module Paceline
  module History
    # How a series' references stand to the pinned one. Two are linked where one was
    # measured against the other, or a commit against both.
    class ReferenceLinks
      attr_reader :pinned #: String?

      # For each linked reference: the reference that it is linked through, and for each commit
      # that both share, its entries against the two. Nil stands for a commit against itself.
      #
      # @rbs @steps: Hash[String, [String, Array[[Entry?, Entry?]]]]

      #: (Array[Entry], String?) -> void
      def initialize(entries, pinned)
        @pinned = pinned
        @steps = {}
        against = entries.group_by(&:reference).to_h do |id, own|
          [id, own.to_h { |entry| [entry.commit, entry] }.merge(id => nil)]
        end #: Hash[String, Hash[String, Entry?]]
        reached = against.keys.select { |id| id == pinned }
        reached.each do |from|
          (against.keys - reached).each do |id|
            shared = against.fetch(from).keys & against.fetch(id).keys
            next if shared.empty?

            pairs = shared.map do |commit|
              [against.fetch(from)[commit], against.fetch(id)[commit]]
            end #: Array[[Entry?, Entry?]]
            @steps[id] = [from, pairs]
            reached << id
          end
        end
      end

      #: (String) -> bool
      def linked?(reference) = reference == pinned || @steps.key?(reference)

      # Each reference's log ratio to the pinned one.
      #
      #: (String, String?) -> Hash[String, Float]
      def offsets(metric, endpoint)
        @steps.each_with_object({pinned.to_s => 0.0}) do |(id, (from, pairs)), known|
          gaps = pairs.filter_map do |pair|
            near, far = pair.map { |entry| ratio(entry, metric, endpoint) }
            near - far if near && far
          end
          next unless gaps.any? && known.key?(from)

          known[id] = known.fetch(from) + Stats::Summary.mean(gaps)
        end
      end

      private

      #: (Entry?, String, String?) -> Float?
      def ratio(entry, metric, endpoint)
        return 0.0 unless entry

        entry.measurements.find { _1.metric == metric && _1.endpoint == endpoint }&.log_ratio
      end
    end
  end
end
