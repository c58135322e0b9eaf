# frozen_string_literal: true

module Paceline
  module History
    # Puts a store's entries in the order of their commits, all against one reference.
    # `to_h` is stored with the run, and StoredTimeline reads it.
    class Timeline
      # These vary too much between rounds to judge one commit by. They are shown only on request.
      NOISY = %w[p99_ms user_ms system_ms context_switches].freeze #: Array[String]

      # @rbs @store: Store
      # @rbs @entries: Array[Entry]
      # @rbs @places: Hash[String, Integer]
      # @rbs @commits: Array[Commit]
      # @rbs @warnings: Array[[String, String]]

      # `line` is the branch as git has it. Without it, the commits' dates give the order.
      # A `partial` line is a range, so entries outside it need no warning.
      #
      #: (Store, Array[Commit]?, ?partial: bool) -> void
      def initialize(store, line, partial: false)
        @store = store
        @warnings = []
        @commits = line || by_date
        @places = places
        @entries, lost = store.entries.partition { |entry| @places.key?(entry.commit) }
        lost.reject!(&:pin?)
        return if lost.empty? || partial

        message = "#{listed(lost)} left out, as this branch does not have them. If its history " \
          "was rewritten, record the new commits; the old entries stay in the store."
        @warnings << ["not_on_branch", message]
      end

      #: (String) -> Run::Record::json
      def to_h(metric)
        links = ReferenceLinks.new(@store.entries.reject(&:skipped?), @store.reference)
        measured = @entries.reject { |entry| entry.skipped? || entry.pin? }
        linked, unlinked = measured.partition { |entry| links.linked?(entry.reference) }
        linked.sort_by! { |entry| @places.fetch(entry.commit) }
        found = tracks(linked, links, metric)
        used = found.map(&:places).uniq.flatten.uniq.sort
        {
          "reference" => @store.reference, "subject" => @store.entries.last&.subject,
          "metric" => metric, "unit" => linked.last&.unit || "request",
          "tracks" => found.map(&:to_h), "skipped" => skipped,
          "commits" => used.map { [_1, @commits.fetch(_1).id, @commits.fetch(_1).title] },
          "warnings" => @warnings + entry_warnings(linked, unlinked)
        }
      end

      private

      #: () -> Array[Commit]
      def by_date
        commits = @store.entries.uniq(&:commit).map do |entry|
          Commit.new(entry.commit, entry.tree, entry.committed_at, [], entry.title)
        end
        commits.each_with_index.sort_by { |commit, index| [commit.time, index] }.map(&:first)
      end

      # A commit that was rewritten with the same files takes the place of its successor.
      #
      #: () -> Hash[String, Integer]
      def places
        by_id = @commits.each_with_index.to_h { |commit, place| [commit.id, place] }
        by_tree = @commits.each_with_index.to_h { |commit, place| [commit.tree, place] }
        @store.entries.each do |entry|
          place = by_tree[entry.tree]
          by_id[entry.commit] ||= place if place
        end
        by_id
      end

      # The deciding metric comes first, and the endpoints last.
      #
      #: (Array[Entry], ReferenceLinks, String) -> Array[TrackBuilder]
      def tracks(entries, links, metric)
        wanted = [metric] | (Metric.judged.map(&:name) - NOISY)
        by_metric = wanted.to_h { |name| [name, {}] } #: Hash[String, Hash[String?, TrackBuilder]]
        entries.each do |entry|
          place = @places.fetch(entry.commit)
          entry.measurements.each do |row|
            builders = by_metric[row.metric]
            next unless builders

            builder = builders[row.endpoint] ||= TrackBuilder.new(row.metric, row.endpoint, links)
            builder.add(place, entry.reference, row)
          end
        end
        all = by_metric.values.flat_map(&:values)
        all.each { |builder| builder.add_references(@places) }
        all.reject(&:endpoint) + all.select(&:endpoint)
      end

      #: () -> Array[Array[String]]
      def skipped
        never = @entries.group_by(&:commit).values.select { |own| own.all?(&:skipped?) }
        never.filter_map(&:last).map { |entry| [entry.commit, entry.title, entry.skip_reason] }
      end

      #: (Array[Entry], Array[Entry]) -> Array[[String, String]]
      def entry_warnings(linked, unlinked)
        changed = linked.chunk(&:setup).map { |_, own| Commit.short(own.fetch(0).commit) }.drop(1)
        messages = {} #: Hash[String, String]
        if unlinked.any?
          messages["other_reference"] = "#{listed(unlinked)} left out, " \
            "as their reference has no link to today's. Record them again."
        end
        if changed.any?
          messages["setup_changed"] = "The scenario or the knobs changed at " \
            "#{Figures.list(changed)}. A change there may come from that."
        end
        if @store.damaged.any?
          messages["damaged_entries"] = "These files cannot be read, and are left out: " \
            "#{Figures.list(@store.damaged)}."
        end
        messages.to_a
      end

      #: (Array[Entry]) -> String
      def listed(entries)
        ids = entries.map { |entry| Commit.short(entry.commit) }.uniq
        verb = (ids.size == 1) ? "is" : "are"
        "#{Figures.count(ids.size, "recorded commit")} (#{Figures.list(ids)}) #{verb}"
      end
    end
  end
end
