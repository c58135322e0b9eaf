# frozen_string_literal: true

module Paceline
  module History
    # Puts a store's entries in the order of their commits, all against one reference.
    # What it gives is all that a history's result is computed from.
    class Timeline
      # These swing too much from round to round to say anything of one commit, unless they are asked for.
      RESTLESS = %w[p99_ms user_ms system_ms context_switches].freeze #: Array[String]

      # @rbs @store: Store
      # @rbs @entries: Array[Entry]
      # @rbs @places: Hash[String, Integer]
      # @rbs @commits: Array[Commit]
      # @rbs @warnings: Array[[String, String]]

      # `line` is the branch as git has it. Without it, the commits' dates give the order.
      # Entries outside a `partial` line are nothing to warn of.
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

        @warnings << ["not_on_branch", "#{listed(lost)} left out, as this branch does not have them. " \
          "If its history was rewritten, record the new commits; the old entries stay in the store."]
      end

      #: (String) -> Hash[String, untyped]
      def to_h(metric)
        links = Links.new(@store.entries.reject(&:skipped?), @store.reference)
        linked, apart = @entries.reject(&:skipped?).reject(&:pin?).partition { |entry| links.reach?(entry.reference) }
        linked.sort_by! { |entry| @places.fetch(entry.commit) }
        found = tracks(linked, links, metric)
        used = found.map { |track| track.fetch("places") }.uniq.flatten.uniq.sort
        {"reference" => @store.reference, "subject" => @store.entries.last&.values&.[]("subject"), "metric" => metric,
         "unit" => linked.last&.values&.[]("unit") || "request", "tracks" => found, "skipped" => skipped,
         "commits" => used.map { |place| @commits.fetch(place).then { |commit| [place, commit.id, commit.title] } },
         "warnings" => @warnings + doubts(linked, apart)}
      end

      private

      #: () -> Array[Commit]
      def by_date
        measured = @store.entries.uniq(&:commit).each_with_index.map do |entry, order|
          tree, time, title = entry.values.values_at("tree", "committed_at", "title")
          [Commit.new(entry.commit, tree, time, [], title), order]
        end #: Array[[Commit, Integer]]
        measured.sort_by { |commit, order| [commit.time, order] }.map(&:first)
      end

      # A commit that was rewritten with the same files takes the place of its successor.
      #
      #: () -> Hash[String, Integer]
      def places
        by_id = @commits.each_with_index.to_h { |commit, place| [commit.id, place] }
        by_tree = @commits.each_with_index.to_h { |commit, place| [commit.tree, place] }
        @store.entries.each { |entry| by_tree[entry.values.fetch("tree")]&.then { |place| by_id[entry.commit] ||= place } }
        by_id
      end

      # The deciding metric comes first, and the endpoints last.
      #
      #: (Array[Entry], Links, String) -> Array[Hash[String, untyped]]
      def tracks(entries, links, metric)
        wanted = [metric] | (Metric.judged.map(&:name) - RESTLESS)
        columns = wanted.to_h { |name| [name, {}] } #: Hash[String, Hash[String?, Column]]
        entries.each do |entry|
          place, reference = @places.fetch(entry.commit), entry.reference
          entry.measurements.each do |row|
            own = columns[row["metric"]] or next
            (own[row["endpoint"]] ||= Column.new(row["metric"], row["endpoint"], links)).add(place, reference, row)
          end
        end
        all = columns.values.flat_map(&:values).each { |column| column.add_references(@places) }.map(&:to_h)
        all.partition { |track| track["endpoint"].nil? }.flatten(1)
      end

      #: () -> Array[Array[String]]
      def skipped
        never = @entries.group_by(&:commit).values.select { |own| own.all?(&:skipped?) }.map { |own| own.fetch(-1) }
        never.map { |entry| [entry.commit, entry.values.fetch("title"), entry.values.fetch("skipped").to_s] }
      end

      #: (Array[Entry], Array[Entry]) -> Array[[String, String]]
      def doubts(linked, apart)
        found = [] #: Array[[String, String]]
        if apart.any?
          found << ["other_reference", "#{listed(apart)} left out, as their reference has no link to today's. Record them again."]
        end
        turns = linked.chunk { |entry| entry.values["setup"].to_s }.map { |_, own| own.fetch(0) }.drop(1)
        if turns.any?
          where = Figures.list(turns.map { |entry| Commit.short(entry.commit) })
          found << ["setup_changed", "The scenario or the knobs changed at #{where}. A change there may come from that."]
        end
        files = Figures.list(@store.damaged)
        found << ["damaged_entries", "These files cannot be read, and are left out: #{files}."] if @store.damaged.any?
        found
      end

      #: (Array[Entry]) -> String
      def listed(entries)
        ids = entries.map { |entry| Commit.short(entry.commit) }.uniq
        "#{Figures.count(ids.size, "recorded commit")} (#{Figures.list(ids)}) #{(ids.size == 1) ? "is" : "are"}"
      end
    end
  end
end
