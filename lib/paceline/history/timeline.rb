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
        found = tracks(linked, links, metric)
        used = found.flat_map { |track| track.fetch("places") }.uniq.sort
        {"reference" => @store.reference, "subject" => @store.entries.last&.values&.[]("subject"), "metric" => metric,
         "unit" => linked.last&.values&.[]("unit") || "request", "tracks" => found, "skipped" => skipped,
         "commits" => used.map { |place| @commits.fetch(place).then { |commit| [place, commit.id, commit.title] } },
         "warnings" => @warnings + doubts(linked, apart)}
      end

      private

      #: () -> Array[Commit]
      def by_date
        measured = @store.entries.uniq(&:commit).each_with_index.map do |entry, order|
          [Commit.new(entry.commit, entry.values.fetch("tree"), entry.values.fetch("committed_at"), [], entry.values.fetch("title")), order]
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

      #: (Array[Entry], Links, String) -> Array[Hash[String, untyped]]
      def tracks(entries, links, metric)
        rows = {} #: Hash[String, Hash[String?, Array[[Entry, Hash[String, untyped]]]]]
        entries.each do |entry|
          entry.measurements.each { |row| ((rows[row["metric"]] ||= {})[row["endpoint"]] ||= []) << [entry, row] }
        end
        wanted = (rows.keys & Metric.judged.map(&:name)) - (RESTLESS - [metric])
        all = wanted.flat_map { |name| rows.fetch(name).map { |endpoint, found| track(name, endpoint, found, links) } }
        all.sort_by.with_index { |track, index| [track["endpoint"] ? 1 : 0, (track["metric"] == metric) ? 0 : 1, index] }
      end

      # A reference needs no measurement of its own: the links say where it stands.
      #
      #: (String, String?, Array[[Entry, Hash[String, untyped]]], Links) -> Hash[String, untyped]
      def track(metric, endpoint, found, links)
        offsets = links.offsets(metric, endpoint)
        points = {} #: Hash[Integer, Array[[Float, Float]]]
        found.each do |entry, row|
          offset = offsets[entry.reference] or next
          (points[@places.fetch(entry.commit)] ||= []) << [row["log_ratio"] + offset, row["spread"] / Math.sqrt(row["rounds"])]
        end
        offsets.each { |id, offset| @places[id]&.then { |place| points[place] ||= [[offset, 0.0]] } }
        places = points.keys.sort
        pooled = places.map { |place| pool(points.fetch(place)) }
        own = found.filter_map { |entry, row| row["reference_value"].to_f if entry.reference == links.pinned }
        {"metric" => metric, "endpoint" => endpoint, "reference_value" => (Stats::Summary.median(own) if own.any?),
         "rounds" => found.sum { |_, row| row["rounds"] }.to_i / found.size, "places" => places, "log_ratios" => pooled.map(&:first), "errors" => pooled.map(&:last)}
      end

      # A commit that two jobs measured has the mean of both.
      #
      #: (Array[[Float, Float]]) -> [Float, Float]
      def pool(points)
        [(points.sum(0.0, &:first) / points.size).round(6).to_f, (Math.sqrt(points.sum(0.0) { |_, error| error * error }) / points.size).round(6).to_f]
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
        turns = linked.sort_by { |entry| @places.fetch(entry.commit) }.chunk { |entry| entry.values["setup"].to_s }.map { |_, own| own.fetch(0) }.drop(1)
        if turns.any?
          found << ["setup_changed", "The scenario or the knobs changed at #{Report::Figures.list(turns.map { |entry| Commit.short(entry.commit) })}. " \
            "A change there may come from that."]
        end
        found << ["damaged_entries", "These files cannot be read, and are left out: #{Report::Figures.list(@store.damaged)}."] if @store.damaged.any?
        found
      end

      #: (Array[Entry]) -> String
      def listed(entries)
        ids = entries.map { |entry| Commit.short(entry.commit) }.uniq
        "#{Report::Figures.count(ids.size, "recorded commit")} (#{Report::Figures.list(ids)}) #{(ids.size == 1) ? "is" : "are"}"
      end
    end
  end
end
