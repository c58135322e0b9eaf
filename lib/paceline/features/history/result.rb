# frozen_string_literal: true

module Paceline
  module History
    # The change points of a history. A change that shows in several tracks is listed once.
    class Result < Report::Result
      MOST_SENTENCES = 5

      # @rbs @timeline: StoredTimeline?
      # @rbs @tracks: Array[Track]?
      # @rbs @commits: Hash[Integer, [String, String]]?
      # @rbs @points: Array[Array[Change]]?

      # The deciding metric comes first. All tracks share the error rate.
      #
      #: () -> Array[Track]
      def tracks
        @tracks ||= begin
          stored = timeline.tracks.reject { |track| track.places.empty? }
          alpha = (1.0 - run.settings.confidence) / [stored.size, 1].max #: Float
          stored.map { |track| Track.new(track, margin: run.settings.margin, alpha: alpha) }
        end
      end

      # Each measured commit's id and title, by its place in the branch.
      #
      #: () -> Hash[Integer, [String, String]]
      def commits = (@commits ||= timeline.commits.to_h { |place, id, title| [place, [id, title]] })

      #: (Track) -> String
      def label(track) = track.label(timeline.unit)

      #: () -> Array[String]
      def sentences
        return ["Nothing is recorded for these commits."] if commits.empty?

        found = points.empty? ? "no change point" : Figures.count(points.size, "change point")
        summary = "The history of #{timeline.subject} shows #{found} in #{commit_count}."
        latest = points.last(MOST_SENTENCES).map { |changes| sentence(changes.fetch(0)) }
        [summary, *latest, noise_note].compact
      end

      #: () -> Array[Table]
      def tables = [changes_table, last_commit_table].reject(&:empty?)

      #: () -> Array[Report::Exhibit]
      def exhibits = tracks.map { |track| Chart.new(self, track).exhibit }

      #: () -> Array[String]
      def observed = []

      #: () -> String
      def extent = "#{commit_count} against the reference #{Commit.short(timeline.reference.to_s)}"

      #: () -> Array[[String, String]]
      def warnings
        stopped = Report::Warnings.new(self).to_a(%w[stopped_early])
        timeline.warnings + Unmeasurable.warnings(timeline.skipped) + stopped
      end

      #: () -> Run::Record::json
      def to_h
        listed = points.map do |changes|
          first, *others = changes.map { |change| change_hash(change) }
          first.to_h.merge("also" => others)
        end
        {
          "format" => FORMAT, "run" => run.dir, "answer" => sentences,
          "reference" => timeline.reference, "commits" => commits.size, "change_points" => listed,
          "skipped" => timeline.skipped.map { |id, reason| {"commit" => id, "reason" => reason} },
          "warnings" => warning_hashes
        }
      end

      private

      def timeline = (@timeline ||= StoredTimeline.read(run.dir)) #: StoredTimeline
      def commit_count = Figures.count(commits.size, "commit") #: String

      # Each change point with its changes, in the order of the tracks.
      #
      #: () -> Array[Array[Change]]
      def points
        @points ||= begin
          groups = [] #: Array[Array[Change]]
          tracks.flat_map(&:changes).each do |change|
            same = groups.find { |group| same_point?(group.fetch(0), change) }
            same ? same << change : groups << [change]
          end
          groups.sort_by { |group| group.fetch(0).upto }
        end
      end

      # A noisier track may see a creep as a step, or place a step one commit off.
      #
      #: (Change, Change) -> bool
      def same_point?(first, other)
        return false if first.track == other.track
        return false if first.after >= other.upto || other.after >= first.upto

        first.kind == :step || other.kind == :creep || other.log_ratio.abs <= first.log_ratio.abs
      end

      # Without this, a noisy history would look like one with no changes.
      #
      #: () -> String?
      def noise_note
        track = tracks.fetch(0)
        uncertainty = track.interval(0.0, track.noise).high
        return if uncertainty <= run.settings.margin

        "One commit's #{label(track)} is known only to about #{Figures.percent(uncertainty)}, " \
          "so changes can hide in the noise. Record with more --rounds or a longer --round-time."
      end

      #: (Change) -> String
      def sentence(change)
        name = label(change.track)
        direction = change.log_ratio.positive? ? "up" : "down"
        size = "#{direction} by #{Figures.percent(change.fraction)}"
        return "The #{name} crept #{size} over #{range(change)}." if change.kind == :creep

        id, title = commits.fetch(change.upto)
        exact = change.upto - change.after == 1
        where = exact ? "at #{Commit.short(id)} (#{title})" : "within #{range(change)}"
        "The #{name} stepped #{size} #{where}."
      end

      #: (Integer) -> String
      def id(place) = commits.fetch(place).first

      #: (Change) -> String
      def range(change) = "#{Commit.short(id(change.after))}..#{Commit.short(id(change.upto))}"

      #: () -> Table
      def changes_table
        rows = points.flatten(1).map do |change|
          [
            label(change.track), range(change), change.kind.to_s,
            Cell::Change.new(change.fraction), change.interval, Cell::Outcome.new(change.outcome)
          ]
        end
        Table.new(["change in", "commits", "kind", "size", "interval", "outcome"], rows,
          title: "Changes in the history")
      end

      #: () -> Table
      def last_commit_table
        rows = tracks.map do |track|
          log_ratio, error = track.latest
          ratio = Math.exp(log_ratio)
          reference = track.reference_value
          unit = track.metric.unit
          interval = track.interval(log_ratio, error)
          vague = [Cell::UNKNOWN, Cell::Note.new("too noisy to tell")] if interval.vague?
          [
            unit.empty? ? label(track) : "#{label(track)} (#{unit})",
            Cell::Number.new(reference), Cell::Number.new(reference && reference * ratio),
            *(vague || [Cell::Change.new(ratio - 1), interval])
          ]
        end
        heading = ["metric", "reference", "last commit", "change", "interval"]
        Table.new(heading, rows, title: "Metrics of last commit")
      end

      #: (Change) -> Run::Record::json
      def change_hash(change)
        likeliest = change.likeliest
        {
          "kind" => change.kind.to_s, "metric" => change.track.metric.name,
          "endpoint" => change.track.endpoint, "from" => id(change.after), "to" => id(change.upto),
          "commit" => likeliest && id(likeliest), "change" => change.fraction.round(6),
          "low" => change.interval.low.round(6), "high" => change.interval.high.round(6),
          "outcome" => change.outcome.to_s
        }
      end
    end
  end
end
