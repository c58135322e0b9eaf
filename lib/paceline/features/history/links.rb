# frozen_string_literal: true

module Paceline
  module History
    # How a series' references stand to the pinned one. Two are linked where one was
    # measured against the other, or a commit against both.
    class Links
      attr_reader :pinned #: String?

      # For each reference in reach but the pinned one: the reference that it is reached
      # from, and the entries of one commit against that and against it. Nil is a commit against itself.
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

            @steps[id] = [from, shared.map { |commit| [against.fetch(from)[commit], against.fetch(id)[commit]] }]
            reached << id
          end
        end
      end

      #: (String) -> bool
      def reach?(reference) = reference == pinned || @steps.key?(reference)

      # Each reference's log ratio to the pinned one.
      #
      #: (String, String?) -> Hash[String, Float]
      def offsets(metric, endpoint)
        @steps.each_with_object({pinned.to_s => 0.0}) do |(id, (from, pairs)), known|
          gaps = pairs.filter_map do |pair|
            near, far = pair.map { |entry| ratio(entry, metric, endpoint) }
            near - far if near && far
          end
          known[id] = known.fetch(from) + Stats::Summary.mean(gaps) if gaps.any? && known.key?(from)
        end
      end

      private

      #: (Entry?, String, String?) -> Float?
      def ratio(entry, metric, endpoint)
        return 0.0 unless entry

        entry.measurements.find { |row| row["metric"] == metric && row["endpoint"] == endpoint }&.fetch("log_ratio")
      end
    end
  end
end
